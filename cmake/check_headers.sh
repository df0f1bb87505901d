#!/usr/bin/env bash
# check_headers.sh FOLDER: each installed header must compile alone, and include nothing but the
# others and the standard library. That keeps gRPC, protobuf and the arithmetic out of users' builds.
set -euo pipefail

folder=${1:?usage: check_headers.sh FOLDER}

# A compiler would find gRPC's headers in the system's folders, so compiling does not show this.
if grep -rnE '^\s*#\s*include' "$folder" | grep -vE '#include (<[a-z_]+>|"pairgate/[a-z_]+\.hpp")'; then
  echo "Public headers may include only each other and the standard library." >&2
  exit 1
fi

for header in "$folder"/pairgate/*.hpp "$folder"/pairgate/*/*.hpp; do
  "${CXX:-c++}" -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I "$folder" -x c++ - \
    <<<"#include <${header#"$folder"/}>"
done
