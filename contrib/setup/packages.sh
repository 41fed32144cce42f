# shellcheck shell=bash
# Installs missing packages where there is apt, and says so first.

say() { printf 'kola: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 2
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# install_packages NAME...
# Many are optional, or may lie elsewhere, so it goes on without them. CMake then names what it cannot do without.
install_packages() {
  if [[ ${KOLA_PACKAGES:-} == off ]] || ! has_apt; then
    say "nothing is installed for you here. The build can use what Debian calls: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing with apt-get: ${missing[*]}"
  if ! as_root apt-get update -qq >&2 ||
    ! as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2; then
    say "that did not work, perhaps for want of root. Going on with what is there."
  fi
}
