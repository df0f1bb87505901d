#!/usr/bin/env bash
# Checks BUILD_FOLDER/bin/pairgate against tlock-js, which it installs in BUILD_FOLDER/peers/tlock.
set -euo pipefail

if (($# != 1)) || [[ ! -x $1/bin/pairgate ]]; then
  echo "usage: $0 BUILD_FOLDER, once bin/pairgate is built there" >&2
  exit 2
fi
here=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
peer=$build/peers/tlock

mkdir -p "$peer"
cp "$here/package.json" "$here/package-lock.json" "$peer"
(cd "$peer" && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error)
NODE_PATH=$peer/node_modules node "$here/check.js" "$build/bin/pairgate"
