# shellcheck shell=bash
# Python packages, in an environment of Kola's own in the cache. Needs packages.sh.

# Puts that environment first on the PATH. A script that needs one apart names it in python_environment.
enter_python_environment() {
  local environment=${cache:?}/${python_environment:-python}
  install_packages python3-venv
  [[ -x $environment/bin/pip ]] || python3 -m venv "$environment" || fail "python3 needs its module venv."
  PATH=$environment/bin:$PATH
}

# install_python_packages REQUIREMENT...
install_python_packages() {
  enter_python_environment
  pip install --quiet --disable-pip-version-check "$@" >&2 || fail "pip could not install: $*"
}

# NVIDIA's wheel of cuDSS, without the CUDA libraries that the toolkit already has. Sets cudss_ROOT.
provide_cudss() {
  local major
  major=$(nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
  say "the direct solve uses cuDSS, under NVIDIA's own licence. KOLA_CUDSS=off goes without it."
  install_python_packages --no-deps "nvidia-cudss-cu$major==1.0.*"
  cudss_ROOT=$(python3 -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
  export cudss_ROOT
}
