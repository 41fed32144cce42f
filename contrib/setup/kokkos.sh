# shellcheck shell=bash
# Builds Kokkos once, into a cache outside the checkout. A part of build.sh.

# The compute capability of the first GPU, as in 90. Without a GPU it is Hopper's.
cuda_architecture() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | sed -n '1s/\.//p') || found=
  echo "${KOLA_CUDA_ARCHITECTURE:-${found:-90}}"
}

# unpack ARCHIVE SHA256 FOLDER TAR_ARGUMENT...
unpack() {
  sha256sum --check --status <<<"$2  $1" || fail "$1 has the wrong checksum. Delete it and run this again."
  mkdir -p "$3"
  tar -xf "$1" -C "$3" --no-same-owner --wildcards "${@:4}"
}

# The source archive of pykokkos-base, by the makers of Kokkos, holds all of Kokkos 3.4.1.
unpack_kokkos() {
  local archive=pykokkos-base-0.0.7.tar.gz
  if [[ ! -f ${cache:?}/$archive ]]; then
    say "downloading $archive (3.5 MB) from pip's package index into $cache"
    python3 -m pip --version >/dev/null 2>&1 || enter_python_environment
    python3 "${setup:?}/download.py" pykokkos-base $archive "$cache/$archive" ||
      fail "that download failed. Put the file into $cache by hand, or name a Kokkos in Kokkos_ROOT."
  fi
  unpack "$cache/$archive" 6339daced1e81a2748f381847d8717cd77d824407da3c263b9491b5630c642b0 "$1" \
    --strip-components=3 '*/external/kokkos/*'
}

# adapt_kokkos_to_cuda SOURCE PREFIX
# Kokkos 3.4 predates Hopper and CUDA 13. Its AMPERE80 setting is made to emit the real architecture,
# and its compiler wrapper to skip the half-precision header and to restore three runtime signatures.
# Its package is made to look for the toolkit, as it misdescribes the targets of a newer CMake.
adapt_kokkos_to_cuda() {
  local architecture
  architecture=sm_$(cuda_architecture)
  install -D -m 644 "$setup/cuda13_signatures.hpp" "$2/include/cuda13_signatures.hpp"
  sed -i "s/sm_80/$architecture/" "$1/cmake/kokkos_arch.cmake"
  sed -i 's/KOKKOS_EXPORT_IMPORTED_TPL(.*)/KOKKOS_APPEND_CONFIG_LINE("find_package(CUDAToolkit QUIET)")/' \
    "$1/cmake/Modules/FindTPLCUDA.cmake"
  sed -i -e "s/^default_arch=.*/default_arch=$architecture/" \
    -e "s|^cuda_args=\"\"|cuda_args=\"-DKOKKOS_CUDA_HALF_HPP_ -include $2/include/cuda13_signatures.hpp\"|" \
    "$1/bin/nvcc_wrapper"
  install -D "$1/bin/nvcc_wrapper" "$2/bin/nvcc_wrapper"
}

# build_package SOURCE PREFIX CMAKE_OPTION...
# Removes the source afterwards. Packages of that age rely on other headers to include <cstdint>.
build_package() {
  {
    cmake -S "$1" -B "$1/objects" -G "$(generator)" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 \
      -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_CXX_FLAGS="-include cstdint" -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
      -DCMAKE_INSTALL_PREFIX="$2" -DCMAKE_PREFIX_PATH="$2" "${@:3}" &&
      cmake --build "$1/objects" --parallel "$(nproc)" --target install
  } >"$2/build.log" 2>&1 || fail "that build failed: see $2/build.log"
  rm -rf "$1"
}

# kokkos_prefix cpu|openmp|cuda
kokkos_prefix() {
  if [[ $1 == cuda ]]; then echo "$cache/kokkos-3.4-cuda-sm$(cuda_architecture)"; else echo "$cache/kokkos-3.4-$1"; fi
}

# provide_kokkos cpu|openmp|cuda
# Sets Kokkos_ROOT.
provide_kokkos() {
  local prefix options=(-DKokkos_ENABLE_SERIAL=ON)
  prefix=$(kokkos_prefix "$1")
  export Kokkos_ROOT=$prefix
  [[ ! -e $prefix/complete ]] || return 0

  rm -rf "$prefix"
  mkdir -p "$prefix"
  unpack_kokkos "$prefix/work"
  say "building Kokkos for $1 into $prefix, once"
  if [[ $1 == cuda ]]; then
    adapt_kokkos_to_cuda "$prefix/work" "$prefix"
    options+=(-DCMAKE_CXX_COMPILER="$prefix/bin/nvcc_wrapper" -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON
      -DKokkos_ARCH_AMPERE80=ON)
  elif [[ $1 == openmp ]]; then
    options+=(-DKokkos_ENABLE_OPENMP=ON)
  fi
  build_package "$prefix/work" "$prefix" "${options[@]}"
  touch "$prefix/complete"
}
