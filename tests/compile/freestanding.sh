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

complain() {
    if [[ -n $2 ]]; then
        printf '%s:\n%s\n' "$1" "$2"
        status=1
    fi
}

flags=(-std=c11 -ffreestanding -nostdinc -isystem "$("$compiler" -print-file-name=include)"
    -fno-pic -fno-stack-protector -I"$root/include" -I"$root/src")
objects=()
for layer in core entity stage vm save; do
    mapfile -t sources < <(find "$root/src/$layer" -name '*.c')
    mkdir "$layer"
    (cd "$layer" && "$compiler" "${flags[@]}" -c "${sources[@]}")
    objects+=("$layer"/*.o)
    "$compiler" -r -nostdlib -no-pie -o so_far.o "${objects[@]}"
    complain "$layer refers to" "$(nm -u so_far.o |
        awk '$2 !~ /^(memcpy|memmove|memset|tk_port_.*|tk_sanitizer_.*)$/ { print $2 }')"
    complain "$layer has mutable globals" "$(nm -A "$layer"/*.o | awk '$2 ~ /^[bBcCdDgGsS]$/')"
    complain "$layer uses floating point" "$(objdump -d --no-show-raw-insn "$layer"/*.o |
        awk '/^ / && $2 ~ /^(f[a-z]+|cvt.*|(add|sub|mul|div|u?comi)[sp][sd])$/')"
done
((${#objects[@]})) && exit $status
