#!/usr/bin/env bash
# run.sh BUILD [ROWS]: verifies a file of signatures, a few of them spoiled, through a real server,
# and then runs a day of tolling.
set -euo pipefail

build=$1
folder=$build/demo
file=$folder/signatures.csv
mkdir -p "$folder"

heading() { printf '\n== %s\n' "$*"; }
fail() { printf 'The demo failed: %s\n' "$*" >&2 && exit 1; }

heading "1. Make $file"
"$build/tests/bin/demo_signatures" "$file" "${@:2}" >"$folder/spoiled.txt"

heading "2. Start the server on a free loopback port"
serve=("$build/bin/pairgated" --data "$folder/data" --insecure --listen)
echo "\$ ${serve[*]} 127.0.0.1:0"
exec 3< <(exec "${serve[@]}" 127.0.0.1:0 2>"$folder/server.log")
server=$!
trap 'kill "$server" 2>/dev/null || true' EXIT
read -r -t 30 -u 3 greeting || fail "the server did not start: $(cat "$folder/server.log")"
echo "$greeting"

heading "3. Verify every row over gRPC"
verify=("$build/bin/pairgate" --server "${greeting##* }" --insecure --json verify "$file")
echo "\$ ${verify[*]} > $folder/verdicts.jsonl"
status=0
"${verify[@]}" >"$folder/verdicts.jsonl" || status=$?
((status == 1)) || fail "pairgate exited with $status, where 1 means that it found bad rows"

heading "4. Check the verdicts, and stop the server"
rows=$(($(wc -l <"$file") - 1))
(($(wc -l <"$folder/verdicts.jsonl") == rows)) || fail "not every row got a verdict"
sed -E '/"valid":true/d; s/.*"index":([0-9]+).*"reason":"([a-z_]+)".*"id":"([^"]+)".*/\1 \3 \2/' \
  "$folder/verdicts.jsonl" | diff "$folder/spoiled.txt" - ||
  fail "the rows named (>) are not the spoiled ones (<)"
echo "Of $rows rows, exactly the spoiled ones were named, each for the right reason."
kill "$server"
trap - EXIT
wait "$server" || fail "the server did not stop cleanly: $(cat "$folder/server.log")"

cat <<TEXT

== To try yourself
Verify without a server (edit a row first, or use a file of your own):
  $build/bin/pairgate verify --local $file
Run a server, and call it from another terminal:
  ${serve[*]} 127.0.0.1:50051
  $build/bin/pairgate --server 127.0.0.1:50051 --insecure verify $file
Compare the speed with blst's:
  ./dev bench
TEXT

heading "5. Run a day of road tolling, with honest drivers and cheats"
rm -rf "$folder/toll"
toll=("$build/bin/pairgate-toll" simulate --vehicles 30 --seed 1 --keep "$folder/toll")
echo "\$ ${toll[*]}"
"${toll[@]}" || fail "the toll's servers disagree with the simulator"
