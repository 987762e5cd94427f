# shellcheck shell=bash
# Sourced by the scripts here: installs what they lack, and builds the generator.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
export CUBIND_DATA=$root

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 2
}

# Prints the comment that opens the calling script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

# need PACKAGE[=COMMAND]...: installs the Debian packages that are absent. A package that names a
# command is not needed where that command is on PATH, however it got there.
need() {
  [[ -z ${CUBIND_NO_INSTALL:-} ]] || return 0
  local entry missing=() as_root=()
  for entry; do
    if [[ $entry == *=* ]]; then
      command -v "${entry#*=}" >/dev/null && continue
    elif dpkg-query -W -f '${db:Status-Status}\n' "$entry" 2>/dev/null | grep -qx installed; then
      continue
    fi
    missing+=("${entry%=*}")
  done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    say "No apt-get here. If a step fails, install your system's equivalents of: ${missing[*]}"
    return 0
  fi
  local advice="Run this, then try again:
  sudo apt-get update && sudo apt-get install ${missing[*]}
If they are installed some other way, set CUBIND_NO_INSTALL=1."
  if (($(id -u) != 0)); then
    # sudo may ask for a password only where there is a terminal to answer from.
    sudo -n true 2>/dev/null || { [[ -t 0 ]] && command -v sudo >/dev/null && sudo -v; } ||
      fail "packages are missing, and installing them needs root. $advice"
    as_root=(sudo)
  fi
  say "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be refreshed"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    fail "apt-get failed. $advice"
}

generator_packages=('g++=g++' cmake=cmake ninja-build=ninja ca-certificates
  libclang-dev libfmt-dev nlohmann-json3-dev libcli11-dev libicu-dev)
test_packages=(clang=clang++ clang-tidy=clang-tidy git=git make=make pkg-config=pkg-config
  libclang-rt-dev libgtest-dev libgmock-dev libbenchmark-dev libgl-dev libegl-dev
  libc++-dev libc++abi-dev libc6-dev-arm64-cross libx11-dev mingw-w64-common qt6-base-dev
  python3-jsonschema)

need_pip() { python3 -c 'import pip' 2>/dev/null || need python3=python3 python3-pip; }

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# conda_prefix FOLDER PACKAGE...: has FOLDER hold those packages of conda-forge.
conda_prefix() {
  local prefix installer wanted
  prefix=$(realpath -m "$1")
  shift
  wanted="$* in $prefix" # A prefix does not survive a move.
  [[ ! -f $prefix/packages.txt || $(<"$prefix/packages.txt") != "$wanted" ]] || return 0
  installer=$(conda_program) || fail "'$*' comes from conda-forge; install micromamba, mamba or conda"
  say "Installing $* into ${prefix#"$root"/}"
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "$@" >&2 || fail "conda-forge did not supply '$*'"
  echo "$wanted" >"$prefix/packages.txt"
}

toolkits() { python3 "$root/scripts/toolkits.py" "$@"; }

# configure [CMAKE OPTION...]. Options that an earlier run set stay set.
configure() {
  local generator=()
  [[ -f $root/build/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$root/build" "${generator[@]}" --log-level=NOTICE "$@" >&2
}

build() { cmake --build "$root/build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" >&2; }

# Fetches what the tests read, and configures the build with them.
configure_tests() {
  need "${generator_packages[@]}" "${test_packages[@]}"
  need_pip
  toolkits fetch --libraries 12.9 13.0
  toolkits fetch
  configure -DCUBIND_BUILD_TESTS=ON -DCUBIND_WARNINGS_AS_ERRORS=ON
}

# Sets CUBIND to the generator, which is built unless CUBIND names one already.
need_generator() {
  [[ -z ${CUBIND:-} ]] || return 0
  need "${generator_packages[@]}"
  say "Building the generator"
  configure
  build --target cubind
  CUBIND=$root/build/bin/cubind
}
