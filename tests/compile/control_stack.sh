#!/usr/bin/env bash
# Usage: control_stack.sh SOURCE_DIR CLANG
# On AArch64, the stack switch's object is not marked as fit for a guarded control stack, and keeps
# the marks for BTI and PAC.
set -euo pipefail
root=$1 compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake -S "$root" -B . -G 'Unix Makefiles' -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_C_COMPILER="$compiler" \
    -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DCMAKE_C_FLAGS='-ffreestanding -DTK_BARE_METAL=1 -mbranch-protection=standard'
make src/port/{aarch64,bare_metal}.obj

# An older readelf knows the mark only by its number.
readelf -n CMakeFiles/ticklet.dir/src/port/bare_metal.c.obj |
    grep -E 'feature: BTI, PAC, (GCS|<unknown: 4>)$'
readelf -n CMakeFiles/ticklet.dir/src/port/aarch64.c.obj | grep 'feature: BTI, PAC$'
