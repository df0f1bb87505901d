#!/usr/bin/env bash
# prefix.sh PREFIX: uses what is installed under PREFIX, and nothing of the checkout.
set -euo pipefail
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
prefix=$(realpath "${1:?usage: prefix.sh PREFIX}")
PATH=$prefix/bin:$PATH
work=$(mktemp -d)
server=
# A stopping server still writes to its folder.
trap '[[ -z $server ]] || { kill "$server" && wait "$server"; } || true; rm -rf "$work"' EXIT
cd "$work"
export XDG_STATE_HOME=$work/state

exec 3< <(exec "$prefix/bin/pairgated" --data data --listen 127.0.0.1:0 2>server.log)
server=$!
read -r -t 60 -u 3 || fail "the server did not start: $(cat server.log)"
"$checks/main_job.sh" data/admin.toml

quietly cmake -S "$prefix/share/doc/pairgate/docs/examples/cpp" -B examples -G Ninja \
  -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build examples --target get_tokens
expect 0 "*=> $prefix/lib*" ldd examples/get_tokens
examples/get_tokens data/admin.toml sdk.wallet |
  expect 0 '*"accepted"*' pairgate --profile data/admin.toml --json token redeem tickets -

protos=$prefix/share/pairgate/proto
quietly protoc -I "$protos" -o /dev/null "$protos"/pairgate/{,toll/}v1/*.proto

# manual NAME: troff's warnings fail it.
manual() {
  MANWIDTH=200 man --warnings --manpath="$prefix/share/man" "$1" 2>warnings && [[ ! -s warnings ]] &&
    return
  cat warnings && return 1
}
expect 0 '*--wrapping-key-file FILE*pairgated restore*--from-key-file FILE*' manual pairgated
expect 0 '*pairgate key import*--keystore FILE*An EIP-2335 keystore*' manual pairgate
expect 0 '*pairgate-toll period announce*--tariff FILE*' manual pairgate-toll

for shell in bash zsh fish; do
  offers=("$checks/complete.sh" "$shell" "$prefix")
  expect 0 destroy "${offers[@]}" 'pairgate key des'
  expect 0 --keystore "${offers[@]}" 'pairgate --profile token key import notary --keys'
  expect 0 --json "${offers[@]}" 'pairgate key list --js'
  expect 0 signed.jsonl "${offers[@]}" 'pairgate verify signe'
  expect 0 signed.jsonl "${offers[@]}" 'pairgate --profile sig'
  expect 0 restore "${offers[@]}" 'pairgated --data backup rest'
  expect 0 announce "${offers[@]}" 'pairgate-toll period ann'
done
