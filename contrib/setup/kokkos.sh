# shellcheck shell=bash
# Builds Kokkos and Kokkos Kernels for OpenMP or CUDA, and a Teuchos to go with them, from Debian 12's trilinos
# source package, once, into a cache outside the checkout. Needs packages.sh.

cache=${KOLA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/kola}
trilinos_archive=trilinos_13.2.0.orig.tar.gz
trilinos_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90

# The compute capability of the first GPU, as in 90. Without a GPU it is Hopper's.
cuda_architecture() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed -n '1s/\.//p') || found=
  echo "${KOLA_CUDA_ARCHITECTURE:-${found:-90}}"
}

# Asks the machine's own Debian mirror for the source package, through private apt state.
download_trilinos() {
  local apt=$cache/apt
  mkdir -p "$apt"/{lists/partial,cache,parts}
  # shellcheck disable=SC2016  # apt-get expands these fields
  local mirrors=(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Created-By: Packages' 'Label: Debian')
  [[ -n $("${mirrors[@]}") ]] || as_root apt-get update -qq
  "${mirrors[@]}" | sort -u >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/parts"
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update
  (cd "$apt" && apt-get "${options[@]}" source --download-only trilinos)
  mv "$apt/$trilinos_archive" "$cache/"
  rm -rf "$apt"
}

# unpack_trilinos FOLDER TAR_ARGUMENT...
unpack_trilinos() {
  if [[ ! -f $cache/$trilinos_archive ]]; then
    say "downloading Debian's trilinos source package (166 MB) into $cache"
    download_trilinos
  fi
  sha256sum --check --status <<<"$trilinos_sha256  $cache/$trilinos_archive" ||
    fail "$cache/$trilinos_archive has the wrong checksum. Delete it and run this again."
  tar -xf "$cache/$trilinos_archive" -C "$1" --no-same-owner --wildcards "${@:2}"
}

# adapt_kokkos_to_cuda SOURCE PREFIX
# Kokkos 3.4 predates Hopper and CUDA 13. Its AMPERE80 setting is made to emit the real architecture,
# and its compiler wrapper to skip the half-precision header and to restore three runtime signatures.
adapt_kokkos_to_cuda() {
  local architecture
  architecture=sm_$(cuda_architecture)
  install -D -m 644 "$(dirname "${BASH_SOURCE[0]}")/cuda13_signatures.hpp" "$2/include/cuda13_signatures.hpp"
  sed -i "s/sm_80/$architecture/" "$1/cmake/kokkos_arch.cmake"
  sed -i -e "s/^default_arch=.*/default_arch=$architecture/" \
    -e "s|^cuda_args=\"\"|cuda_args=\"-DKOKKOS_CUDA_HALF_HPP_ -include $2/include/cuda13_signatures.hpp\"|" \
    "$1/bin/nvcc_wrapper"
  install -D "$1/bin/nvcc_wrapper" "$2/bin/nvcc_wrapper"
}

# build_package SOURCE PREFIX CMAKE_OPTION...
build_package() {
  cmake -S "$1" -B "$1-build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$2" -DCMAKE_PREFIX_PATH="$2" "${@:3}" &&
    cmake --build "$1-build" --target install
}

# kokkos_prefix openmp|cuda
kokkos_prefix() {
  if [[ $1 == cuda ]]; then echo "$cache/kokkos-3.4-cuda-sm$(cuda_architecture)"; else echo "$cache/kokkos-3.4-$1"; fi
}

# provide_kokkos openmp|cuda
provide_kokkos() {
  local prefix
  prefix=$(kokkos_prefix "$1")
  [[ ! -e $prefix/complete ]] || return 0

  say "building Kokkos and Kokkos Kernels for $1 into $prefix. This takes a few minutes, once."
  local work=$prefix/work compiler=() devices=(-DKokkos_ENABLE_SERIAL=ON)
  rm -rf "$prefix"
  mkdir -p "$work"
  unpack_trilinos "$work" --strip-components=2 '*/packages/kokkos/*' '*/packages/kokkos-kernels/*'
  if [[ $1 == cuda ]]; then
    adapt_kokkos_to_cuda "$work/kokkos" "$prefix"
    compiler=(-DCMAKE_CXX_COMPILER="$prefix/bin/nvcc_wrapper")
    devices+=(-DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_AMPERE80=ON)
  else
    devices+=(-DKokkos_ENABLE_OPENMP=ON)
  fi
  {
    build_package "$work/kokkos" "$prefix" "${compiler[@]}" "${devices[@]}" &&
      build_package "$work/kokkos-kernels" "$prefix" "${compiler[@]}" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
        -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF
  } >"$prefix/build.log" 2>&1 || fail "that build failed: see $prefix/build.log"
  rm -rf "$work"
  touch "$prefix/complete"
}

# Debian's binary Teuchos loads Debian's Kokkos. This one needs none, and so goes with any.
provide_teuchos() {
  local prefix=$cache/teuchos-13.2
  [[ ! -e $prefix/complete ]] || return 0

  say "building Teuchos into $prefix. This takes a few minutes, once."
  local work=$prefix/work
  rm -rf "$prefix"
  mkdir -p "$work/trilinos"
  unpack_trilinos "$work/trilinos" --strip-components=1 --no-wildcards-match-slash \
    '*/CMakeLists.txt' '*/README' '*/LICENSE' '*/*.cmake' '*/cmake' '*/commonTools' '*/packages/teuchos'
  build_package "$work/trilinos" "$prefix" -DCMAKE_CXX_COMPILER=g++ -DBUILD_SHARED_LIBS=OFF \
    -DTrilinos_ENABLE_TeuchosParameterList=ON -DTrilinos_ENABLE_ALL_OPTIONAL_PACKAGES=OFF \
    -DTrilinos_ENABLE_Fortran=OFF -DTrilinos_ASSERT_MISSING_PACKAGES=OFF -DTPL_ENABLE_BLAS=OFF -DTPL_ENABLE_LAPACK=OFF \
    >"$prefix/build.log" 2>&1 || fail "that build failed: see $prefix/build.log"
  rm -rf "$work"
  touch "$prefix/complete"
}
