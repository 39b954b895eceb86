#!/usr/bin/env bash
# Usage: headers.sh SOURCE_DIR COMPILER [FLAG...]
# Each public header compiles alone, the whole API compiles cleanly, and each misuse does not.
set -uo pipefail
root=$1
shift
command -v "$1" >/dev/null || exit 77
compile=("$@" -I"$root/include" -Wall -Wextra -pedantic)
export LC_ALL=C
status=0

for header in "$root"/include/ticklet/*.h; do
    printf '#include <ticklet/%s>\nint not_empty;\n' "${header##*/}" |
        "${compile[@]}" -Werror -fsyntax-only - || status=1
done
"${compile[@]}" -Werror -Wshadow -Wconversion -O2 -c -o /dev/null "$root/tests/compile/api.c" || status=1

build() {
    "${compile[@]}" "${@:2}" -fsyntax-only - 2>&1 <<EOF
#include <ticklet/ticklet.h>
typedef struct { int x; } drone_args;
typedef struct { int y; } other_args;
TK_DECLARE_TASK(drone, drone_args);
void use(tk_world *world, tk_self *self, tk_handler *handler, other_args *other) { $1; }
EOF
}

# Usage: rejects STATEMENT PATTERN [FLAG...]. Warnings do not count: it must be an error.
rejects() {
    local output
    if output=$(build "$1" "${@:3}") || ! grep -qE "error: .*($2)" <<<"$output"; then
        printf '%s\nshould fail with: %s\n%s\n' "$1" "$2" "$output"
        status=1
    fi
}

build 'TK_CANCEL_EVENT(world, 11)' -DTK_TIMER_COUNT=12 >/dev/null || status=1
rejects 'TK_CANCEL_EVENT(world, 12)' 'invalid timer 12: must be 0 to 11' -DTK_TIMER_COUNT=12
rejects 'TK_CANCEL_EVENT(world, 8)' 'invalid timer 8: must be 0 to 7'
rejects 'TK_START_REPEAT_EVENT(world, 123, 4, Hz, handler, 0)' 'invalid timer 123: must be 0 to 7'
rejects 'TK_SET_DELAY_EVENT(world, -1, 4, Hz, handler, 0)' 'invalid timer -1: must be 0 to 7'
rejects 'TK_SET_REPEAT_EVENT(world, 0, 1, 1, Fortnight, handler, 0)' \
    'invalid unit of time Fortnight: must be Jiffy, Fps, kFps, Hz, kHz, Sec or mSec'
rejects 'TK_SET_DELAY_EVENT(world, 0, 0.5, Sec, handler, 0)' 'invalid operands'
rejects 'tk_wait(self, TK_SEC(0.5))' 'invalid operands'
rejects 'tk_duration rate = TK_HZ_INIT(59.94)' 'invalid operands'
rejects 'tk_wait(self, 30)' 'incompatible type|could not convert|no matching function'
rejects 'TK_SPAWN(world, drone, .y = 1)' 'member named|field designator'
rejects 'tk_task_def def = TK_TASK_DEF(drone, other)' 'not compatible|cannot convert|no matching function'
rejects 'tk_kill(world, tk_signal_create(world))' 'incompatible type|could not convert|no matching function'
[[ $* == *c++* ]] || exit $status

rejects 'struct owning_tk_args { ~owning_tk_args(); } args; tk_task_fn *owning = nullptr;
         TK_TASK_DEF(owning, &args)' 'copied as bytes'
rejects 'struct owning_tk_args { int x; ~owning_tk_args() {} }; tk_task_fn *owning = nullptr;
         TK_SPAWN(world, owning, 1)' 'copied as bytes'

# One compilation for all of ticklet.hpp's misuses, since it is slow.
output=$(build 'tk::self(self).wait(std::chrono::duration<double>(1.5));
                tk::world_ref(world).spawn([] {});
                tk::bindings().function("F", [](other_args) {})' -include ticklet/ticklet.hpp)
for pattern in 'a duration must be exact' 'a task takes one argument' 'a script has no such type'; do
    grep -q "error: .*$pattern" <<<"$output" || { echo "No error says: $pattern" && status=1; }
done
exit $status
