#!/usr/bin/env bash
# Usage: freestanding.sh SOURCE_DIR COMPILER
# The runtime needs no header but the compiler's own, no floating point, no mutable global, and no
# function but its port's, memcpy, memmove and memset. No layer uses a later one.
set -euo pipefail
root=$1 compiler=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
status=0

# Usage: forbid COMPLAINT AWK_PROGRAM COMMAND...
# The awk program must pick nothing from what the command prints.
forbid() {
    local found
    found=$("${@:3}" | awk "$2")
    if [[ -n $found ]]; then
        printf '%s:\n%s\n' "$1" "$found"
        status=1
    fi
}

flags=(
    -std=c11 -ffreestanding -nostdinc -isystem "$("$compiler" -print-file-name=include)"
    -fno-pic -fno-stack-protector -I"$root/include" -I"$root/src"
)
objects=()
# shellcheck disable=SC2016 # the fields are awk's
for layer in core entity bullet stage vm patch save; do
    mapfile -t sources < <(find "$root/src/$layer" -name '*.c')
    mkdir "$layer"
    (cd "$layer" && "$compiler" "${flags[@]}" -c "${sources[@]}")
    objects+=("$layer"/*.o)
    "$compiler" -r -nostdlib -no-pie -o so_far.o "${objects[@]}"
    forbid "$layer refers to" \
        '$2 !~ /^(memcpy|memmove|memset|tk_port_.*|tk_sanitizer_.*)$/ { print $2 }' nm -u so_far.o
    forbid "$layer has mutable globals" '$2 ~ /^[bBcCdDgGsS]$/' nm -A "$layer"/*.o
    forbid "$layer uses floating point" \
        '/^ / && $2 ~ /^(f[a-z]+|cvt.*|(add|sub|mul|div|u?comi)[sp][sd])$/' \
        objdump -d --no-show-raw-insn "$layer"/*.o
done
exit $status
