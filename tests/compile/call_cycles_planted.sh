#!/usr/bin/env bash
# Usage: call_cycles_planted.sh SOURCE_DIR COMPILER
# call_cycles.py passes a circle of five modules and fails one of six. The circle goes through a
# header's inline function and a table, which must not hide it.
set -euo pipefail
check=$1/tests/compile/call_cycles.py
compiler=$2
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir -p "$root/src/planted"
cd "$root/src/planted"

echo 'void c(void); static inline __attribute__((always_inline)) void b(void) { c(); }' >b.h
printf '#include "b.h"\nvoid a(void) { b(); }\n' >a.c
echo 'extern void (*const d[])(void); void c(void) { d[0](); }' >c.c
echo 'void e(void); void (*const d[])(void) = {e};' >d.c
echo 'void a(void); void e(void) { a(); }' >e.c
report=$("$check" "$root" "$compiler" planted)
grep '^A circle of 5:' <<<"$report"

echo 'void f(void); void e(void) { f(); }' >e.c
echo 'void a(void); static void helper(void) { a(); } void f(void) { helper(); }' >f.c
if report=$("$check" "$root" "$compiler" planted); then
    echo "A circle of six passed"
    exit 1
fi
grep '^TOO LARGE: a circle of 6:' <<<"$report"
