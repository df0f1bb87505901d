#!/usr/bin/env bash
# generate.sh PROTOS: writes the Go package pairgatev1 beside this script. PROTOS is the folder that
# holds pairgate/v1: proto/ in the sources, or share/pairgate/proto once installed.
set -euo pipefail

protos=$(realpath "${1:?usage: generate.sh PROTOS}")
cd "$(dirname "${BASH_SOURCE[0]}")"
module=$(go list -m)

GOBIN=$PWD/plugins go install google.golang.org/protobuf/cmd/protoc-gen-go \
  google.golang.org/grpc/cmd/protoc-gen-go-grpc

# The files name no Go package, so an M option puts each of them in yours.
files=("$protos"/pairgate/v1/*.proto)
options=module=$module
for file in "${files[@]}"; do options+=",M${file#"$protos"/}=$module/pairgatev1"; done

PATH=$PWD/plugins:$PATH protoc --proto_path="$protos" \
  --go_out=. --go_opt="$options" --go-grpc_out=. --go-grpc_opt="$options" "${files[@]}"
