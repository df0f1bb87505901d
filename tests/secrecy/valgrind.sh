#!/usr/bin/env bash
# valgrind.sh PROGRAM KERNEL: checks one kernel for constant time, and that a planted leak is caught.
set -euo pipefail
valgrind --quiet --leak-check=no "$1" "$2"

status=0
report=$(valgrind --quiet --leak-check=no "$1" "$2" --planted 2>&1) || status=$?
if ((status != 1)) || [[ $report != *uninitialised*LEAKS ]]; then
  printf '%s\n%s: the planted leak was not caught\n' "$report" "$2" >&2
  exit 1
fi
echo "$2: the planted leak was caught"
