#!/bin/bash
# fuzz.sh VM BINARY SEED ROUNDS [VM-OPTION...]: calls primitives on seeded operands, and checks their
# effects and the heap. BINARY is the VM's file, in which the names of primitives are found.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
vm=$1
names=$(grep -aoE 'prim[A-Za-z0-9]{3,}' "$2" | sort -u | sed "s/.*/'&'/" | tr '\n' ' ')
[[ $vm != */* ]] || vm=$(cd "$(dirname "$vm")" && pwd)/$(basename "$vm")

# File primitives create whatever they are given as a name.
folder=$(mktemp -d)
trap 'chmod -R u+rwx "$folder"; rm -rf "$folder"' EXIT
cd "$folder"
"$vm" --stress=verify,effects --maxOldSpaceSize=128M "${@:5}" eval --load="$here/Primitive-Fuzzer" \
  --load="$here/../../conformance/Conformance-Support" \
  "PrimitiveFuzzer seed: $3 rounds: $4 names: #($names)" </dev/null
