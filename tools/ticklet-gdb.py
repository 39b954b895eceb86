"""Commands for gdb that show Ticklet's tasks, in a live process or a core dump.

    (gdb) source ticklet-gdb.py
    (gdb) help ticklet

The library must have been built with debug information.
"""

from __future__ import annotations

import re
from typing import Iterator, NamedTuple

import gdb
import gdb.unwinder

ENDBR64 = bytes.fromhex("f30f1efa")
SKIP_RED_ZONE = bytes.fromhex("488da42480000000")  # lea rsp, [rsp + 128]


class SwitchFrame(NamedTuple):
    """What a port's tk_port_switch leaves at a suspended task's stack pointer."""

    words: list[str]
    size: int


def numbered(prefix: str, first: int, last: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(first, last + 1)]


AARCH64 = SwitchFrame([*numbered("x", 19, 29), "pc"], 160)
RISCV64 = SwitchFrame(["fp", *numbered("s", 1, 11), "pc"], 208)


def constant(name: str) -> int:
    return int(gdb.parse_and_eval(name))


def pointer_to(type_name: str, address: int) -> gdb.Value:
    return gdb.Value(address).cast(gdb.lookup_type(type_name).pointer())


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size))


def text_at(pointer: gdb.Value) -> str:
    return pointer.string("utf-8", "replace")


def find_world(expression: str) -> gdb.Value:
    """The world that the expression gives, or else one that is in scope or being stepped."""
    if expression:
        return pointer_to("struct tk_world", int(gdb.parse_and_eval(expression)))
    frame: gdb.Frame | None = gdb.selected_frame()
    while frame:
        for name, kind in (("world", "tk_world"), ("self", "tk_self")):
            try:
                value = frame.read_var(name)
                if kind in str(value.type) and int(value):
                    found = pointer_to("struct " + kind, int(value))
                    return found if name == "world" else found["world"]
            except (ValueError, gdb.error):
                pass  # not in this frame, or optimized out
        frame = frame.older()
    try:
        return pointer_to("struct tk_world", constant("watching->world"))
    except gdb.error:
        pass  # this thread is not in a step
    raise gdb.GdbError("No world is in scope. Give one, as in: ticklet tasks game->world")


class Task:
    def __init__(self, world: gdb.Value, ref: int) -> None:
        self.world = world
        self.ref = ref
        self.record = pointer_to("struct tk_task_record", int(world) + ref)
        self.node = self.record["node"]
        pool = task_pool(world)
        self.slot = (ref - int(pool["start"])) // int(pool["record_size"])

    def has(self, flag: str) -> bool:
        return bool(int(self.node["flags"]) & constant(flag))

    def exists(self) -> bool:
        in_use = int(self.node["record"]["generation"]) % 2 == 1
        return in_use and int(self.node["state"]) != constant("TK_STATE_ENDED")

    def is_running(self) -> bool:
        return int(self.world["running"]["task"]) == self.ref

    def parent_ref(self) -> int:
        home = int(self.record["family"]["home"])
        return home and home - (int(self.record["children"].address) - int(self.record))

    def name(self) -> str:
        if self.has("TK_TASK_STACKLESS"):
            return "(script)"
        return text_at(pointer_to("struct tk_fiber", int(self.record["self"]))["name"])

    def note(self, field: str) -> str:
        """One of the strings that a build with TK_DEBUG_TOOLS keeps about a wait."""
        if self.has("TK_TASK_STACKLESS"):
            return ""
        try:
            pointer = pointer_to("struct tk_fiber", int(self.record["self"]))[field]
        except gdb.error:
            return ""
        return text_at(pointer) if int(pointer) else ""

    def activity(self) -> str:
        state = int(self.node["state"])
        if state == constant("TK_STATE_DYING"):
            return "ending"
        if self.has("TK_NODE_QUEUED"):
            return "ready"
        if state == constant("TK_STATE_ACTIVE"):
            in_next = self.has("TK_TASK_IN_RUN_LIST") or int(self.record["wait"]["home"])
            if self.is_running() or not in_next:
                return "running"
            text = "tk_next"
        else:
            text = self.note("call") or "a wait"
        line, _, file = self.note("place").partition(" ")
        if file:
            text += f" at {file.rsplit('/', 1)[-1]}:{line}"
        group = pointer_to("struct tk_group_record", int(self.world) + int(self.node["group"]))
        if int(self.node["record"]["link"]["home"]):
            text += f", {(int(self.node['due']) - int(group['now'])) % 2**32} jiffies left"
        return text if bool(group["running"]) else text + ", paused"

    def stack_pointer(self) -> int:
        if self.has("TK_TASK_IN_RUN_LIST"):
            for place in range(int(self.world["live"]["run_count"])):
                if int(self.world["run_list"][place]["task"]) == self.ref:
                    return int(self.world["run_list"][place]["sp"])
        return int(self.record["sp"])


def task_pool(world: gdb.Value) -> gdb.Value:
    return world["live"]["pools"][constant("TK_POOL_TASKS")]


def tasks_of(world: gdb.Value) -> Iterator[Task]:
    pool = task_pool(world)
    for slot in range(int(pool["used"])):
        task = Task(world, int(pool["start"]) + slot * int(pool["record_size"]))
        if task.exists():
            yield task


class FrameId(NamedTuple):
    sp: gdb.Value
    pc: gdb.Value


# The type stubs of gdb lack this base class.
class TaskUnwinder(gdb.unwinder.Unwinder):  # type: ignore[name-defined, misc]
    """Makes a suspended task the caller of the newest frame. Unlike setting registers, that cannot
    harm the process, and works in a core dump."""

    def __init__(self) -> None:
        super().__init__("ticklet")
        self.registers: dict[str, int] = {}
        self.true_names: dict[str, str] = {}
        self.newest_sp = 0

    def __call__(self, frame: gdb.PendingFrame) -> gdb.UnwindInfo | None:
        if not self.registers:
            return None
        real = FrameId(frame.read_register("sp"), frame.read_register("pc"))
        if int(real.sp) != self.newest_sp:
            return None
        below = gdb.Value(self.registers["sp"] - 8).cast(real.sp.type)
        info = frame.create_unwind_info(FrameId(below, real.pc))
        for name, value in self.registers.items():
            name = self.true_names.get(name, name)
            info.add_saved_register(name, gdb.Value(value).cast(real.sp.type))
        return info


UNWINDER = TaskUnwinder()
gdb.unwinder.register_unwinder(None, UNWINDER, replace=True)


def word_at(address: int) -> int:
    return int(pointer_to("unsigned long", address).dereference())


def x86_64_registers(sp: int) -> dict[str, int]:
    """See ticklet/private/switch_x86_64.h."""
    code = read(word_at(sp), len(ENDBR64 + SKIP_RED_ZONE))
    red_zone = 128 if code.startswith((SKIP_RED_ZONE, ENDBR64 + SKIP_RED_ZONE)) else 0
    return {"pc": word_at(sp), "rbp": word_at(sp + 8), "sp": sp + 16 + red_zone}


def suspended_registers(cpu: str, sp: int) -> dict[str, int]:
    if "x86-64" in cpu and gdb.lookup_type("long").sizeof == 8:  # which it is not on Windows
        return x86_64_registers(sp)
    frame = {"aarch64": AARCH64, "riscv:rv64": RISCV64}.get(cpu)
    if not frame:
        raise gdb.GdbError(
            "A suspended task's frames can be shown only on System V x86-64, AArch64 and RISC-V 64."
        )
    registers = {name: word_at(sp + 8 * place) for place, name in enumerate(frame.words)}
    return {**registers, "sp": sp + frame.size}


def print_suspended_frames(sp: int) -> None:
    cpu = gdb.newest_frame().architecture().name()
    registers = suspended_registers(cpu, sp)
    if registers["pc"] == constant("(long) &tk_port_task_entry"):
        print("It has not started.")
        return
    own_frames = 1
    frame = gdb.newest_frame()
    while frame.type() == gdb.INLINE_FRAME:
        own_frames += 1
        frame = frame.older() or frame
    selected = gdb.selected_frame().level()
    UNWINDER.newest_sp = int(gdb.newest_frame().read_register("sp"))
    UNWINDER.true_names = {"pc": "rip", "sp": "rsp"} if "x86-64" in cpu else {}
    UNWINDER.registers = registers
    try:
        gdb.invalidate_cached_frames()
        text = gdb.execute("backtrace", to_string=True) or ""
    finally:
        UNWINDER.registers = {}
        gdb.invalidate_cached_frames()
        gdb.execute(f"select-frame level {selected}")
    for level, line in enumerate(re.split(r"^#\d+ +", text, flags=re.M)[1 + own_frames :]):
        print(f"#{level:<2} {line}", end="")


class Prefix(gdb.Command):
    """Show Ticklet's tasks.

    WORLD is an expression of type tk_world *. It may be left out inside a step, and where a frame
    or a global has a variable named world or self."""

    def __init__(self) -> None:
        super().__init__("ticklet", gdb.COMMAND_STACK, prefix=True)


class Tasks(gdb.Command):
    """List the tasks as a tree, each with its number and its wait: ticklet tasks [WORLD]"""

    def __init__(self) -> None:
        super().__init__("ticklet tasks", gdb.COMMAND_STACK, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        children: dict[int, list[Task]] = {}
        for task in sorted(tasks_of(find_world(argument)), key=lambda t: -int(t.record["age"])):
            children.setdefault(task.parent_ref(), []).append(task)
        pending = [(task, 0) for task in children.get(0, [])]
        while pending:
            task, depth = pending.pop()
            print(f"{'  ' * min(depth, 16)}{task.name()} #{task.slot}: {task.activity()}")
            pending += [(child, depth + 1) for child in children.get(task.ref, [])]


class Backtrace(gdb.Command):
    """Print the frames of tasks, by number, by name or all: ticklet backtrace TASK [WORLD]"""

    def __init__(self) -> None:
        super().__init__("ticklet backtrace", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        which, _, world = argument.partition(" ")
        chosen = [
            task
            for task in tasks_of(find_world(world.strip()))
            if which.lstrip("#") in ("all", str(task.slot), task.name())
        ]
        if not chosen:
            raise gdb.GdbError(f'No task is "{which}". Give a number or a name from: ticklet tasks')
        for task in chosen:
            print(f"{task.name()} #{task.slot}: {task.activity()}")
            if task.has("TK_TASK_STACKLESS"):
                print("A script task has no C stack. tk_script_where gives its calls.")
            elif task.is_running():
                gdb.execute("backtrace")
            else:
                print_suspended_frames(task.stack_pointer())


Prefix()
Tasks()
Backtrace()
