# shellcheck shell=bash
# What the checks in this folder share.
checks=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
# shellcheck disable=SC2034
project=$(realpath "$checks/../..")

say() { printf '==> %s\n' "$*" >&2; }
fail() { printf '%s: %s\n' "${0##*/}" "$*" >&2 && exit 1; }

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
}

# expect STATUS PATTERN COMMAND...
expect() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  # shellcheck disable=SC2053
  [[ $status == "$1" && $output == $2 ]] ||
    fail "${*:3} exited with $status and \"$output\"; expected $1 and \"$2\""
}

# eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || { quietly "$@" && return; }
    sleep 0.2
  done
}
