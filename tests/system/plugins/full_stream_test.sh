#!/bin/bash
# A standard stream that nobody reads stops only the process that writes to it.
source tests/system/lib.sh

python3 "$ROOT/tests/system/plugins/full_stream.py"
