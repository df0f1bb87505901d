#!/usr/bin/env bash
# run.sh BUILD JOBS: runs the concurrent tests on the programs in BUILD/races/bin/, and fails if
# ThreadSanitizer reports anything in any process.
set -euo pipefail
build=$(realpath "$1") jobs=$2
tests=$(realpath "$(dirname "$0")/..")
reports=$build/races/reports
rm -rf "$reports" && mkdir "$reports"

# GCC 12's runtime cannot start under the wider address randomisation of newer kernels.
if [[ -z ${PAIRGATE_FIXED_ADDRESSES:-} ]] && setarch -R true 2>/dev/null; then
  PAIRGATE_FIXED_ADDRESSES=1 exec setarch -R "$0" "$@"
fi

# Reports go to files, since tests kill their servers and do not read what they print.
export TSAN_OPTIONS="suppressions='$tests/races/suppressions.txt' log_path='$reports/report' atexit_sleep_ms=0"
export PAIRGATE_PROGRAMS=$build/races/bin PYTHONDONTWRITEBYTECODE=1
export PYTHONPATH=$tests/toll:$tests/toll/reader:$tests/support
reported() { compgen -G "$reports/report.*" >/dev/null; }

"$build/races/tests/bin/planted_race" before
if ! reported; then
  "$build/races/tests/bin/planted_race" after || true
  grep -qs 'data race.*planted_race' "$reports"/report.* ||
    { echo "ThreadSanitizer missed a planted race" >&2 && exit 1; }
  rm "$reports"/report.*
fi

# shellcheck disable=SC2317  # xargs calls it
run_suite() {
  local output start=$SECONDS
  if output=$(cd "$tests/$1" && "${@:2}" 2>&1); then
    echo "passed in $((SECONDS - start)) s: ${*:2}"
  else
    printf '%s\nFAILED: %s\n' "$output" "${*:2}" >&2
    return 1
  fi
}
export -f run_suite
export tests

# Each line is a folder in tests/, and a command to run there.
status=0
xargs -L 1 -P "$jobs" bash -c 'run_suite "$@"' races <<SUITES || status=1
. python3 support/postgres.py "$build/races/tests/bin/tokens_test" "~[sqlite]"
. "$build/races/tests/bin/tokens_test" "of concurrent spends*,no acknowledged spend*,an expired key*"
replicas python3 -m unittest -k at_once -k next_call -k waits_out_a_restart -k share_their_ca
. python3 support/postgres.py "$build/tests/bin/toll_test" "a conflict is found*,a missed deadline*"
. "$build/tests/bin/e2e_test" "~*idle server*" "~*core dump*" "~a Waters key has*"
. "$build/tests/bin/toll_test" "two readers*,a clock that jumps*,an outage of*,a missed deadline*"
. "$build/tests/bin/keys_test" "a running server*,kill -9*"
. "$build/tests/bin/ops_test" "reset-admin*,*stalled or closed*,*certificate is replaced*,use shows*"
toll/backend python3 -m unittest -k 32_writers -k readiness
toll/reader python3 ../../support/postgres.py python3 -m unittest -k each_suspicion -k reuse_is
races ./commands.sh
SUITES

if reported; then
  cat "$reports"/report.* | head -n 200 >&2
  echo "ThreadSanitizer's reports are in $reports/" >&2
  exit 1
fi
exit $status
