# Shared by the scripts in this folder. Everything here prints to standard error only.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(
  g++ cmake ninja-build pkg-config llvm-19-dev libzstd-dev zlib1g-dev liblua5.4-dev nlohmann-json3-dev libfmt-dev
  libcli11-dev libzip-dev libpng-dev libtbb-dev libmd-dev libedit-dev libre2-dev liblld-19-dev libcereal-dev
  libmeshoptimizer-dev libtinygltf-dev libcpp-httplib-dev libjs-leaflet libjs-three
)
# For tuff compile --target.
[[ $(uname -m) == aarch64 ]] && build_packages+=(g++-x86-64-linux-gnu) || build_packages+=(g++-aarch64-linux-gnu)
# shellcheck disable=SC2034
memory_sanitizers=address,undefined,float-cast-overflow

# install PACKAGE...: installs those of Debian's packages that are missing.
install() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so install the equivalents of these yourself: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    >&2 </dev/null
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  cmake -S "$root" -B "$root/$1" -G Ninja --log-level=WARNING "${@:2}" >&2 </dev/null
}

# Builds build/tuff, and says nothing if it is up to date.
build_command() {
  install "${build_packages[@]}"
  [[ -f $root/build/build.ninja ]] || configure build -DTUFF_TESTS=OFF
  ninja -C "$root/build" tuff </dev/null | { grep -v --line-buffered '^ninja: \(Entering\|no work\)\|Re-checking' >&2 || true; }
}
