#!/usr/bin/env bash
# run.sh FOLDER: runs what `./dev examples` built in FOLDER against a new server, and checks it.
set -euo pipefail

sources=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
built=$(realpath "${1:?usage: run.sh FOLDER}")
PATH=$built/prefix/bin:$PATH
rm -rf "$built/run"
mkdir "$built/run"
cd "$built/run"

fail() { printf 'The examples failed: %s\n' "$*" >&2 && exit 1; }

exec 3< <(exec pairgated --data data --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 2>server.log)
server=$!
trap 'kill "$server" 2>/dev/null || true' EXIT
read -r -t 30 -u 3 || fail "the server did not start: $(cat server.log)"

# The operator's part: three keys, and for each party a profile that allows only what it does.
admin() { pairgate --profile data/admin.toml "$@"; }
add_caller() { admin caller create "$@" && admin caller credential "$1" --out "$1.toml"; }
{
  admin key create offers --purpose sign
  admin key create tickets --purpose token
  admin key create mail --purpose ibe
  add_caller customer --grant tokens.issue:tickets
  add_caller shop --grant verify:offers --grant tokens.redeem:tickets
  add_caller ann --grant ibe.encrypt:mail --grant ibe.extract:mail:ann@example.org
  add_caller bob --grant ibe.extract:mail:bob@example.org
} &>operator.log || fail "the operator's commands: $(cat operator.log)"

offer="tea for 1"
signature=$(admin --json sign offers --message "$(printf %s "$offer" | od -An -tx1 | tr -d ' \n')" |
  sed -E 's/.*"signature":"([0-9a-f]+)".*/\1/')

# example LANGUAGE NAME ARGUMENT...
example() {
  local program=("$built/$1/$2")
  # -I keeps PYTHONPATH from hiding the installed package.
  [[ $1 != python ]] || program=("$built/python/bin/python" -I "$sources/python/$2.py")
  timeout 60 "${program[@]}" "${@:3}"
}

# expect succeeds|fails PATTERN LANGUAGE NAME ARGUMENT...
expect() {
  local output result=succeeds
  output=$(example "${@:3}" 2>&1) || result=fails
  # shellcheck disable=SC2053
  [[ $result == "$1" && $output == $2 ]] ||
    fail "$3/$4 $result with \"$output\"; expected: $1 with \"$2\""
  printf '%-20s %s\n' "$3/$4" "${output##*$'\n'}"
}

for client in cpp python; do
  printf '\n== Spending tokens from %s/get_tokens\n' "$client"
  for backend in cpp python go; do
    token=$(example "$client" get_tokens customer.toml "$client.wallet") ||
      fail "$client/get_tokens got no token"
    forged=${token%?}$(tr 0-9a-f 1-9a-f0 <<<"${token: -1}")
    expect succeeds "bad offer: mismatch" "$backend" backend shop.toml "cake" "$signature" "$token"
    expect succeeds "bad token: invalid" "$backend" backend shop.toml "$offer" "$signature" "$forged"
    expect fails "no answer: *verify*" "$backend" backend ann.toml "$offer" "$signature" "$token"
    for output in "sold" "bad token: already_spent"; do
      expect succeeds "$output" "$backend" backend shop.toml "$offer" "$signature" "$token"
    done
  done
done

printf '\n== Encrypting to Bob, for Bob to read and then for Ann to try\n'
for language in cpp python; do
  expect succeeds "Bob reads: noon, by the gate" \
    "$language" ibe_exchange ann.toml bob.toml "noon, by the gate"
  expect fails "*ibe.extract*" "$language" ibe_exchange ann.toml ann.toml "noon, by the gate"
done

kill "$server"
trap - EXIT
wait "$server" || fail "the server did not stop cleanly: $(cat server.log)"
