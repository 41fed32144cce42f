# shellcheck shell=bash
# Installs missing Debian packages, and says so first.

say() { printf 'kola: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 2
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# The Trilinos packages and the checksum in kokkos.sh are those of this one release.
is_debian_12() {
  # shellcheck source=/dev/null
  (source /etc/os-release 2>/dev/null && [[ ${ID:-} == debian && ${VERSION_ID:-} == 12 ]])
}

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# install_packages NAME...
install_packages() {
  if ! has_apt; then
    say "this system has no apt, so nothing is installed for you. The build needs what Debian calls: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing with apt-get: ${missing[*]}"
  ((EUID == 0)) || command -v sudo >/dev/null || fail "that takes root or sudo. Have them installed, then run this again."
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}
