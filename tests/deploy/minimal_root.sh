#!/usr/bin/env bash
# minimal_root.sh FOLDER [MIRROR]: on a minimal Debian 12 in FOLDER, a user with sudo clones the last
# commit and runs the README's two commands. The package that they then make must work on another
# minimal root, with only its own dependencies. It needs root, debootstrap and systemd-container,
# and takes a cold build.
set -euo pipefail
# shellcheck source=tests/deploy/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
mkdir "${1:?usage: minimal_root.sh FOLDER [MIRROR]}"
folder=$(realpath "$1")

# inside ROOT COMMAND...: in a container, since Chromium's sandbox does not work under chroot.
inside() {
  "$checks/container.sh" --directory="$folder/$1" --as-pid2 --setenv=DEBIAN_FRONTEND=noninteractive \
    -- "${@:2}"
}
install_in() { quietly inside "$1" apt-get install --yes --no-install-recommends "${@:2}"; }
as_user() { inside developer runuser --login user --command "$1"; }

say "Making the minimal roots"
quietly debootstrap --variant=minbase bookworm "$folder/developer" "${@:2}"
echo "127.0.0.1 localhost" >"$folder/developer/etc/hosts"
# No package may start a service, which would be on this system's network.
printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$folder/developer/usr/sbin/policy-rc.d"
cp -a "$folder/developer" "$folder/server"

install_in developer sudo
inside developer useradd --create-home --shell /bin/bash user
echo 'user ALL=(ALL) NOPASSWD: ALL' >"$folder/developer/etc/sudoers.d/user"
git clone --quiet "file://$project" "$folder/developer/home/user/pairgate"
inside developer chown -R user: /home/user

for command in demo test; do
  start=$SECONDS
  as_user "cd pairgate && ./dev $command"
  say "./dev $command passed in $((SECONDS - start)) s"
done

say "Trying the package"
install_in developer dpkg-dev file
quietly as_user "cd pairgate && cpack --config build/CPackConfig.cmake -B build/package"
cp "$folder"/developer/home/user/pairgate/build/package/*.deb "$folder/server/pairgate.deb"
install_in server systemd
install_in server /pairgate.deb
# Its dependencies stay.
quietly inside server dpkg --purge pairgate
"$checks/boot.sh" "$folder/server" "$folder/server/pairgate.deb"
say "All passed"
