#!/usr/bin/env bash
# The package's whole life under a real systemd, as in docs/guides/operating.md. boot.sh runs it.
set -euo pipefail
[[ $(cat /run/systemd/container 2>&1) == systemd-nspawn && $0 == /pairgate-check.*/* ]] ||
  { echo "services.sh installs and purges packages: run it through boot.sh" >&2 && exit 2; }
cd "${0%/*}"
exec &>log
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
trap 'journalctl --no-pager --lines=40 --unit="pairgate*"' EXIT

units=(pairgated pairgate-toll)
export PAIRGATE_PROFILE=/var/lib/pairgate/admin.toml
export PAIRGATE_TOLL_PROFILE=/var/lib/pairgate-toll/admin.toml
as_server() { runuser -u pairgate -- "$@"; }
as_toll() { runuser -u pairgate-toll -- "$@"; }
maintain() { quietly as_server pairgated --config /etc/pairgate/pairgated.toml "$@"; }
process_of() { systemctl show --value --property=MainPID "$1"; }

expect_nothing_lost() {
  eventually pairgate-toll status
  pairgate --json sign notary --message c0ffee | cmp - signed.jsonl
  expect 1 '*"already_spent"*' pairgate --json token redeem tickets spent.token
  expect 0 '*trial*' pairgate-toll period list
}

say "Installing"
rm -f /var/lib/man-db/auto-update # indexing every page would take most of the time
quietly dpkg --purge pairgate     # the root under the overlay may have it
quietly dpkg --install pairgate.deb
expect 3 inactive systemctl is-active pairgated
expect 0 '' systemd-analyze verify --man=no --recursive-errors=no \
  /lib/systemd/system/pairgate*.service
for unit in "${units[@]}"; do
  quietly systemd-analyze security --offline=true --threshold=12 "/lib/systemd/system/$unit.service"
  # A barred system call now kills, so that none can fail unseen.
  printf '[Service]\nSystemCallErrorNumber=\nRestart=no\n' |
    install -D -m 644 /dev/stdin "/run/systemd/system/$unit.service.d/strict.conf"
done

say "Starting"
quietly systemctl enable --now pairgated
eventually pairgate info
./main_job.sh $PAIRGATE_PROFILE
quietly pairgate caller create toll --grant 'keys.create,sign,tokens.issue,verify:toll/*'
quietly pairgate caller credential toll --out /etc/pairgate/toll-signer.toml
chown pairgate-toll /etc/pairgate/toll-signer.toml
quietly systemctl enable --now pairgate-toll
eventually pairgate-toll status
pairgate-toll tariff sample >tariff.toml
quietly pairgate-toll period announce trial --tariff tariff.toml --end "$(date -u -d '2 days' +%F)"

say "Checking the sandbox"
for user in pairgate pairgate-toll; do
  process=$(process_of "${user/%pairgate/pairgated}")
  expect 0 "*Uid:?$(id -u $user)?*NoNewPrivs:?1*Seccomp:?2*" cat "/proc/$process/status"
  expect 1 '*Read-only*' nsenter --target "$process" --mount touch /etc/pairgate/written
done
expect 1 '*Permission denied' as_toll cat /etc/pairgate/wrapping.key
expect 1 '*Permission denied' as_toll cat $PAIRGATE_PROFILE
expect 1 '*Permission denied' as_server cat $PAIRGATE_TOLL_PROFILE
[[ ! -e /var/lib/pairgate/wrapping.key ]] || fail "the wrapping key is in the data folder"
expect 0 '*"/var/lib/pairgate-state/servers/*' cat $PAIRGATE_PROFILE
expect 0 '/var/lib/pairgate-toll-state/servers/*' readlink /var/lib/pairgate-toll/console.password
expect 2 '*Permission denied' as_toll ls /var/lib/pairgate-state

say "Reloading"
for unit in "${units[@]}"; do
  before=$(process_of "$unit")
  systemctl reload "$unit"
  eventually journalctl --unit="$unit" --grep=SIGHUP
  [[ $(process_of "$unit") == "$before" ]] || fail "the reload ended $unit"
done

say "Backing up, and changing the wrapping key"
install -d -m 700 -o pairgate /var/backups/pairgate
install -d -m 700 -o pairgate-toll /var/backups/pairgate-toll
quietly as_toll pairgate-toll backup /var/backups/pairgate-toll/monday --data /var/lib/pairgate-toll
maintain backup /var/backups/pairgate/monday.db
expect 1 '' grep -rl 'PRIVATE KEY' /var/lib/pairgate /var/lib/pairgate-toll /var/backups/pairgate*
systemctl stop pairgated
expect 0 success systemctl show --value --property=Result pairgated
(umask 027 && printf '%064x' 7 >/etc/pairgate/new.key) && chgrp pairgate /etc/pairgate/new.key
maintain rewrap --new-key-file /etc/pairgate/new.key
mv --backup=numbered /etc/pairgate/new.key /etc/pairgate/wrapping.key
systemctl start pairgated
expect_nothing_lost

say "Upgrading"
echo "# The operator's own line." >>/etc/pairgate/pairgated.toml
before=$(process_of pairgated)
quietly dpkg --install pairgate.deb
[[ $(process_of pairgated) != "$before" ]] || fail "the upgrade did not restart the server"
expect 0 "*operator's own line." cat /etc/pairgate/pairgated.toml
expect_nothing_lost

say "Purging, and installing again"
quietly dpkg --purge pairgate
expect 3 $'inactive\ninactive' systemctl is-active "${units[@]}"
[[ ! -e /usr/bin/pairgated ]] || fail "the purge left the server"
quietly dpkg --install pairgate.deb
systemctl start "${units[@]}"
expect_nothing_lost

say "Losing the wrapping key"
systemctl stop "${units[@]}"
mv /etc/pairgate/wrapping.key .
systemctl start pairgated || true
eventually systemctl is-failed pairgated
[[ ! -e /etc/pairgate/wrapping.key ]] || fail "a new wrapping key hides the loss of the old one"
mv wrapping.key /etc/pairgate/

say "Restoring, as on a new machine"
mv /var/lib/pairgate /var/lib/pairgate.old
find /var/lib/pairgate-state -mindepth 1 -delete
install -d -m 700 -o pairgate -g pairgate /var/lib/pairgate
cp -a /var/lib/pairgate.old/tls /var/lib/pairgate/
maintain restore /var/backups/pairgate/monday.db --from-key-file '/etc/pairgate/wrapping.key.~1~'
maintain reset-admin
expect 0 '*"/var/lib/pairgate-state/servers/*' cat $PAIRGATE_PROFILE
mv /var/lib/pairgate-toll /var/lib/pairgate-toll.old
cp -a /var/backups/pairgate-toll/monday /var/lib/pairgate-toll
systemctl start "${units[@]}"
eventually pairgate info
quietly pairgate caller confirm --all
quietly pairgate token resume --all --yes
eventually pairgate-toll recovery report
expect 1 '*is recovering*' pairgate-toll status
eventually pairgate-toll recovery end --yes
expect_nothing_lost
touch passed
