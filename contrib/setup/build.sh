# shellcheck shell=bash
# Chooses a back end, installs what it needs, and builds it in build/<backend>.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
setup=$root/contrib/setup
cache=${KOLA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kola}
# shellcheck source=contrib/setup/packages.sh
source "$setup/packages.sh"
# shellcheck source=contrib/setup/python.sh
source "$setup/python.sh"
# shellcheck source=contrib/setup/kokkos.sh
source "$setup/kokkos.sh"
# shellcheck source=contrib/setup/trilinos.sh
source "$setup/trilinos.sh"

# sudo drops the CUDA toolkit's usual folder from the PATH.
PATH=$PATH:/usr/local/cuda/bin

generator() { if command -v ninja >/dev/null; then echo Ninja; else echo "Unix Makefiles"; fi; }

# The configuration header of a Kokkos that Kokkos_ROOT or CMAKE_PREFIX_PATH names, if there is one.
users_kokkos() {
  local prefix prefixes header
  IFS=':;' read -ra prefixes <<<"${Kokkos_ROOT:-}:${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    for header in "$prefix"/include{,/kokkos,/trilinos}/KokkosCore_config.h; do
      if [[ -n $prefix && -f $header ]]; then
        echo "$header"
        return
      fi
    done
  done
}

# Sets `backend`, and says why.
choose_backend() {
  local header reason
  header=$(users_kokkos)
  if [[ -n ${KOLA_BACKEND:-} ]]; then
    backend=$KOLA_BACKEND reason="KOLA_BACKEND says so"
    [[ $backend =~ ^(cpu|openmp|cuda)$ ]] || fail "KOLA_BACKEND is '$backend', but must be cpu, openmp or cuda."
  elif [[ -n $header ]]; then
    backend=cpu reason="the Kokkos with $header is built for it"
    if grep -q '^#define KOKKOS_ENABLE_OPENMP$' "$header"; then backend=openmp; fi
    if grep -q '^#define KOKKOS_ENABLE_CUDA$' "$header"; then backend=cuda; fi
  elif ! nvidia-smi -L >/dev/null 2>&1; then
    backend=openmp reason="there is no NVIDIA GPU"
  elif ! command -v nvcc >/dev/null; then
    backend=openmp reason="there is a GPU, but no nvcc on the PATH"
  else
    backend=cuda reason="there is an NVIDIA GPU, and nvcc"
  fi
  [[ $backend != cuda ]] || command -v nvcc >/dev/null || fail "the cuda back end needs the CUDA toolkit's nvcc on the PATH."
  say "building for $backend: $reason"
}

# prepare program|tests
prepare() {
  local packages=(g++ cmake ninja-build ccache python3 ca-certificates zlib1g-dev libcli11-dev nlohmann-json3-dev
    libopenmpi-dev openmpi-bin libmetis-dev libeigen3-dev libmumps-dev libmumps-seq-dev libopenblas0-pthread)
  [[ $1 == program ]] || packages+=(libgtest-dev libgmock-dev gfortran git gmsh)
  [[ $1 == program || $backend == cuda ]] || packages+=(libhypre-dev)
  if [[ -n $(users_kokkos) ]]; then
    install_packages "${packages[@]}"
  elif ! is_debian_12; then
    install_packages "${packages[@]}"
    provide_kokkos "$backend"
  elif [[ $backend == cpu ]]; then
    install_packages "${packages[@]}" libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev libtrilinos-teuchos-dev
    is_installed libtrilinos-kokkos-dev || provide_kokkos cpu
  else
    install_packages "${packages[@]}" dpkg-dev
    provide_kokkos "$backend"
    provide_teuchos
    [[ $1 == program ]] || provide_kokkos_kernels "$Kokkos_ROOT"
  fi
  if [[ $backend == cuda && -z ${cudss_ROOT:-} && ${KOLA_CUDSS:-} != off ]]; then provide_cudss; fi
}

# configure PRESET [CMAKE_OPTION]...
configure() {
  local folder=$root/build/$1 kokkos
  # CMake keeps the first Kokkos and compiler that it found, so another Kokkos or generator needs a fresh folder.
  kokkos=$(users_kokkos)
  if [[ -f $folder/kokkos.txt && $(<"$folder/kokkos.txt") != "$kokkos" ]] || [[ -f $folder/Makefile && $(generator) == Ninja ]]; then
    rm -rf "$folder"
  fi
  mkdir -p "$folder"
  echo "$kokkos" >"$folder/kokkos.txt"
  cmake -S "$root" -G "$(generator)" --preset "$@" --log-level=WARNING >"$folder/configure.log" || fail "configuring failed."
}

# build PRESET [TARGET]
build() {
  # A compiler takes up to 3 GB, and Ninja would start more of them than there are cores.
  cmake --build "$root/build/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${2:-all}" >&2 ||
    fail "the build failed."
}
