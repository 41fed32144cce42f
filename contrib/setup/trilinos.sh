# shellcheck shell=bash
# Builds two optional packages from Debian 12's trilinos source package, once, into the cache. Needs kokkos.sh.

trilinos_archive=trilinos_13.2.0.orig.tar.gz

# The Trilinos packages and the checksum below are those of this one release.
is_debian_12() {
  # shellcheck source=/dev/null
  (source /etc/os-release 2>/dev/null && [[ ${ID:-} == debian && ${VERSION_ID:-} == 12 ]])
}

# Asks the machine's own Debian mirror for the source package, through private apt state.
download_trilinos() {
  local apt=${cache:?}/apt
  mkdir -p "$apt"/{lists/partial,cache,parts}
  # shellcheck disable=SC2016  # apt-get expands these fields
  local mirrors=(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Created-By: Packages' 'Label: Debian')
  say "downloading Debian's trilinos source package (166 MB) into $cache"
  [[ -n $("${mirrors[@]}") ]] || as_root apt-get update -qq || return
  "${mirrors[@]}" | sort -u >"$apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/parts"
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${options[@]}" update &&
    (cd "$apt" && apt-get "${options[@]}" source --download-only trilinos) &&
    mv "$apt/$trilinos_archive" "$cache/" && rm -rf "$apt"
}

has_trilinos_source() { [[ -f $cache/$trilinos_archive ]] || download_trilinos; }

# unpack_trilinos FOLDER TAR_ARGUMENT...
unpack_trilinos() {
  unpack "$cache/$trilinos_archive" 0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90 "$@"
}

# provide_kokkos_kernels PREFIX_OF_KOKKOS
provide_kokkos_kernels() {
  local compiler=()
  [[ ! -d $1/lib/cmake/KokkosKernels ]] && has_trilinos_source || return 0

  say "building Kokkos Kernels into $1, once"
  [[ ${backend:?} != cuda ]] || compiler=(-DCMAKE_CXX_COMPILER="$1/bin/nvcc_wrapper")
  unpack_trilinos "$1/work" --strip-components=3 '*/packages/kokkos-kernels/*'
  build_package "$1/work" "$1" "${compiler[@]}" -DKokkosKernels_ADD_DEFAULT_ETI=OFF \
    -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF
}

# Debian's binary Teuchos loads Debian's Kokkos. This one needs none, and so goes with any.
provide_teuchos() {
  local prefix=$cache/teuchos-13.2
  [[ ! -e $prefix/complete ]] && has_trilinos_source || return 0

  say "building Teuchos into $prefix, once"
  rm -rf "$prefix"
  unpack_trilinos "$prefix/work" --strip-components=1 --no-wildcards-match-slash \
    '*/CMakeLists.txt' '*/README' '*/LICENSE' '*/*.cmake' '*/cmake' '*/commonTools' '*/packages/teuchos'
  build_package "$prefix/work" "$prefix" -DCMAKE_CXX_COMPILER=g++ -DBUILD_SHARED_LIBS=OFF \
    -DTrilinos_ENABLE_TeuchosParameterList=ON -DTrilinos_ENABLE_ALL_OPTIONAL_PACKAGES=OFF \
    -DTrilinos_ENABLE_Fortran=OFF -DTrilinos_ASSERT_MISSING_PACKAGES=OFF -DTPL_ENABLE_BLAS=OFF -DTPL_ENABLE_LAPACK=OFF
  touch "$prefix/complete"
}
