#!/usr/bin/env bash
# main_job.sh PROFILE: signs, verifies and spends tokens on a new server, with the pairgate on PATH.
# It leaves signed.jsonl and spent.token in the working folder.
set -euo pipefail
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
export PAIRGATE_PROFILE=${1:?usage: main_job.sh PROFILE}

quietly pairgate key create notary --purpose sign
pairgate --json sign notary --message c0ffee >signed.jsonl
expect 0 '*"valid":true*' pairgate --json verify signed.jsonl
sed 's/"c0ffee"/"decade"/' signed.jsonl | expect 1 '*"mismatch"*' pairgate --json verify -

quietly pairgate key create tickets --purpose token
quietly pairgate token issue tickets --count 5 --wallet my.wallet
pairgate token take tickets --wallet my.wallet >spent.token
expect 0 '*"accepted"*' pairgate --json token redeem tickets spent.token
expect 1 '*"already_spent"*' pairgate --json token redeem tickets spent.token
