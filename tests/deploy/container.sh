#!/usr/bin/env bash
# container.sh NSPAWN-ARGUMENT...: runs systemd-nspawn, also on a system that does not run systemd.
set -euo pipefail

# The container gets control groups of its own, which are removed afterwards.
name=pairgate-check-$$ groups=()
while read -r type options folder; do
  if [[ $type == cgroup2 || $options == *name=systemd* ]]; then groups+=("$folder/$name"); fi
done < <(findmnt --raw --noheadings --types cgroup,cgroup2 --output FSTYPE,OPTIONS,TARGET)
((${#groups[@]})) || { echo "A container needs control groups, and none are mounted" >&2 && exit 1; }
mkdir "${groups[@]}"
trap 'find "${groups[@]}" -depth -type d -delete' EXIT

(
  for group in "${groups[@]}"; do echo $BASHPID >"$group/cgroup.procs"; done
  exec systemd-nspawn --quiet --machine="$name" --hostname=localhost --register=no --keep-unit \
    --link-journal=no --console=pipe "$@" </dev/null
)
