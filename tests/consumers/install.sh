#!/usr/bin/env bash
# Usage: install.sh SOURCE_DIR COMPILER CMAKE
# Builds the library where it can find no other, installs it, moves the tree, and builds a game
# against it through pkg-config and through find_package.
set -euxo pipefail
root=$1 cmake=$3
export CC=$2 CFLAGS=-fcf-protection=full
[[ $(uname -m) == x86_64 ]] || CFLAGS=
game=$root/tests/consumers/game
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$cmake" -S "$root" -B library -DCMAKE_BUILD_TYPE=Debug -DTICKLET_TIMER_COUNT=12 \
    -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_FIND_ROOT_PATH="$work/nothing" \
    -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY | tee configured
grep -q 'Skipping TICKLET_TESTS' configured
grep -q 'Skipping TICKLET_DEMOS' configured
"$cmake" --build library --parallel 2 >/dev/null
"$cmake" --install library --prefix installed >/dev/null
mv installed moved
rm -rf library
[[ -s moved/share/ticklet/ticklet-gdb.py ]]

read -ra flags < <(PKG_CONFIG_PATH=$work/moved/lib/pkgconfig pkg-config --cflags --libs ticklet)
[[ ${flags[*]} == *-fstack-clash-protection* ]]
"$CC" -O2 $CFLAGS -o by_pkg_config "$game/main.c" "${flags[@]}"
[[ $(./by_pkg_config) == 'rang at 37 after 4 turns' ]]

"$cmake" -S "$game" -B by_cmake -DCMAKE_PREFIX_PATH="$work/moved" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
"$cmake" --build by_cmake
grep -q -e -fstack-clash-protection by_cmake/compile_commands.json
[[ $(by_cmake/game) == 'rang at 37 after 4 turns' ]]

# One object without the note keeps a program from being marked as fit for a shadow stack.
if [[ -n $CFLAGS ]]; then
    "$CC" -r -nostdlib -no-pie -o whole.o -Wl,--whole-archive moved/lib/libticklet.a
    notes=$(readelf -n whole.o)
    [[ $notes != *SHSTK* ]]
fi
