#!/usr/bin/env bash
# package.sh BUILD: makes the Debian package in BUILD/package/, and checks it and a clone's install.
set -euo pipefail
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
build=$(realpath "${1:?usage: package.sh BUILD}")
work=$(mktemp -d)
trap 'wait; rm -rf "$work"' EXIT
setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

check_package() {
  say "Making the Debian package"
  rm -rf "$build/package"
  quietly cpack --config "$build/CPackConfig.cmake" -B "$build/package"
  local package=("$build"/package/*.deb)
  quietly lintian --fail-on error,warning "${package[0]}"

  say "Using the unpacked package"
  dpkg-deb --extract "${package[0]}" "$work/unpacked"
  "$checks/prefix.sh" "$work/unpacked/usr"

  if ((EUID == 0)); then
    say "Installing, running, upgrading and purging it under systemd, in a throwaway container"
    "$checks/boot.sh" / "${package[0]}"
  else
    [[ ! -v CI ]] || fail "the check of the services needs root"
    say "Skipped the services, which need root: sudo $checks/boot.sh / ${package[0]}"
  fi
}

# With the same options, and its folder at the same depth, a compiler cache serves this build.
check_clone() {
  say "Building and installing a clone of the last commit"
  git clone --quiet "file://$project" "$work/clone"
  quietly cmake -S "$work/clone" -B "$work/clone/build" -G Ninja -DPAIRGATE_TESTS=OFF \
    -DPAIRGATE_WERROR="$(setting PAIRGATE_WERROR)" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$(setting CMAKE_CXX_COMPILER_LAUNCHER)"
  CCACHE_BASEDIR=$work/clone quietly cmake --build "$work/clone/build"
  quietly cmake --install "$work/clone/build" --prefix "$work/prefix"
  rm -rf "$work/clone"
  say "Using the clone's install"
  "$checks/prefix.sh" "$work/prefix"
}

check_package &
check_clone
wait $!
say "The package works: $(echo "$build"/package/*.deb)"
