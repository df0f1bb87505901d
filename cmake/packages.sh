# shellcheck shell=bash
# The Debian packages behind each ./dev command, and how missing ones get installed.
# "a | b" is met by either: Debian 12 keeps its current Rust under the -web names.

core_packages=(g++ cmake ninja-build libssl-dev libgmp-dev catch2 nlohmann-json3-dev
  libsqlite3-dev libutf8proc-dev nettle-dev libfmt-dev libxxhash-dev)
service_packages=(pkg-config libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  libabsl-dev libboost-dev libcli11-dev libicu-dev libsimdjson-dev libspdlog-dev
  libtomlplusplus-dev prometheus-cpp-dev python3-dev pybind11-dev tzdata libpq-dev libnghttp2-dev)
aarch64_packages=(libssl-dev libssl3 libgmp-dev libgmp10 libgmpxx4ldbl catch2 nlohmann-json3-dev
  libsqlite3-dev libsqlite3-0 libutf8proc-dev libutf8proc2 nettle-dev libnettle8 libfmt-dev libfmt9
  libxxhash-dev)

need_core() { need_packages "${core_packages[@]}"; }
need_build() { need_packages "${core_packages[@]}" "${service_packages[@]}"; }
need_browser() { need_program chromium chromium fonts-dejavu-core; }
need_postgres() { need_packages postgresql eatmydata; }
need_cargo() { need_program cargo "cargo-web | cargo" ca-certificates; }
need_go() { need_program go golang-go ca-certificates; }

need_packaging() {
  need_packages git dpkg-dev file lintian man-db zsh fish bash-completion systemd systemd-container
}

need_node() {
  need_program node nodejs
  need_program npm npm ca-certificates
}

# Debian ships venv's pip apart from its Python. One from elsewhere, such as pyenv, has its own.
need_venv() {
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  need_packages ca-certificates
}

need_linters() {
  need_packages git clang-format-19 clang-tidy-22 libclang-rt-22-dev shellcheck valgrind
  need_cargo
  need_program rustfmt "rustfmt-web | rustfmt"
  need_go
  need_node
  need_venv
}

# need_emulators FOLDER: aarch64's libraries are unpacked there, so the system's stay as they are.
need_emulators() {
  need_packages qemu-user g++-aarch64-linux-gnu
  [[ ! -d $1/usr ]] || return 0
  local work=$PWD/$1/apt archive
  say "Unpacking the core's libraries for aarch64 into $1/"
  mkdir -p "$work/lists/partial"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures::=arm64
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Dir::State::status=/dev/null
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update || say "Some package lists could not be updated; trying with the rest"
  (cd "$work" && "${apt[@]}" download "${aarch64_packages[@]}") ||
    fail "apt-get could not fetch for arm64: ${aarch64_packages[*]}"
  for archive in "$work"/*.deb; do dpkg-deb --extract "$archive" "$work/root"; done
  mv "$work/root/usr" "$1" && rm -rf "$work"
}

# need_program PROGRAM PACKAGE...: a toolchain from another source, such as rustup, is left alone.
need_program() {
  command -v "$1" >/dev/null || need_packages "${@:2}"
}

need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. The next step needs its equivalents of: $*"
    return
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "packages are missing and there is no sudo. As root, run:
  apt-get update && apt-get satisfy ${missing[*]@Q}"
    as_root=(sudo)
  fi
  say "Installing missing packages${as_root:+ through sudo}: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  # One unreachable source fails the update, though the others may have all that is needed.
  "${apt[@]}" update || say "Some package lists could not be updated; trying with the rest"
  "${apt[@]}" satisfy --yes --no-install-recommends --no-remove -o DPkg::Lock::Timeout=120 \
    "${missing[@]}" >/dev/null || fail "apt-get could not install: ${missing[*]}"
}

is_installed() {
  local names
  IFS=' |' read -ra names <<<"$1"
  [[ $(dpkg-query --show --showformat='${db:Status-Abbrev}\n' "${names[@]}" 2>/dev/null) == *[ih]i\ * ]]
}
