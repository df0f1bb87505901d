#!/usr/bin/env bash
# boot.sh ROOT PACKAGE: boots systemd on a throwaway overlay of ROOT, with no network but its own
# loopback, and runs services.sh there. It needs root, and changes nothing in ROOT.
set -euo pipefail
[[ -v in_namespace ]] || in_namespace=1 exec unshare --mount "$0" "$@"
unset in_namespace
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
lower=$(realpath "${1:?usage: boot.sh ROOT PACKAGE}") package=$(realpath "$2")

# All of it lives in this mount namespace's own /run.
mount -t tmpfs -o mode=755 tmpfs /run
root=/run/root
mkdir /run/upper /run/work $root
mount -t overlay -o "lowerdir=$lower,upperdir=/run/upper,workdir=/run/work" overlay $root
# None of ROOT's own services or data may take part.
rm -rf $root/etc/systemd/system/* $root/etc/pairgate $root/var/{lib,backups}/pairgate* \
  $root/usr/local/bin/pairgate* $root/usr/sbin/policy-rc.d
# A fixed name could be one that ROOT already has.
folder=$(mktemp -d $root/pairgate-check.XXXXXX)
chmod 755 "$folder"
cp "$checks"/*.sh "$folder"
cp "$package" "$folder/pairgate.deb"

"$checks/container.sh" --boot --directory=$root --private-network \
  systemd.run="\"timeout 600 ${folder#"$root"}/services.sh\"" &>/run/console || true
[[ -e $folder/log ]] || fail "the container did not start services.sh. $(cat /run/console)"
[[ -e $folder/passed ]] || fail "the services failed:"$'\n'"$(cat /run/console "$folder/log")"
