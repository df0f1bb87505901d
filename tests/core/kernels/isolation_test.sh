#!/usr/bin/env bash
# AVX-512 code must be out of reach until the CPU has been checked.
# Usage: isolation_test.sh ISOLATED_OBJECT LIBRARY...
set -euo pipefail
object=$1
shift

fail() {
  echo "$1" >&2
  exit 1
}

exported=$(nm --defined-only --extern-only --format=just-symbols "$object")
[[ $exported == pairgate_ifma_engine ]] || fail "more than the entry point is exported: $exported"

# The sanitizers add start-up code of their own, with a priority in its section's name.
sections=$(objdump --section-headers "$object")
[[ $sections != *".init_array "* ]] || fail "the isolated object runs code at start-up"

users=$(objdump --disassemble "$@" |
  awk '/file format/ { member = $1 } /%[yz]mm|vpmadd52/ { print member }' | sort -u)
[[ $users == "$(basename "$object"):" ]] || fail "AVX code is in these objects: $users"
