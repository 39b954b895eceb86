#!/usr/bin/env python3
"""Usage: call_cycles.py SOURCE_DIR COMPILER LAYER...

Fails if more than five modules of these layers call each other in a circle, and prints the calls
that make it. A module is foo.c with foo.h. An inline function belongs to the header that defines
it. Taking the address of a function or a table counts as a call.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

LARGEST_CIRCLE = 5

# With nothing inlined, and a section for each function and table, each call is a relocation in a
# section that is named after the caller.
FLAGS = """-std=c11 -w -c -O0 -g1 -ffunction-sections -fdata-sections
    -fno-asynchronous-unwind-tables -Dalways_inline=unused -DTK_BUILDING""".split()
SECTION = re.compile(r"\.(?:text|rodata|data|bss)(?:\.rel)?(?:\.ro)?(?:\.local)?\.(?:unlikely\.)?")

Graph = dict[str, dict[str, set[str]]]  # caller's module, callee's module, the symbols called


class Unit(NamedTuple):
    """What one object file defines and refers to."""

    module_of: dict[str, str]
    exported: set[str]
    references: set[tuple[str, str]]  # the referring module, and the symbol


def output_of(*command: str | Path) -> list[str]:
    return subprocess.check_output(command, text=True).splitlines()


def read_unit(root: Path, compiler: str, source: Path, scratch: Path) -> Unit:
    def module(path: Path) -> str:
        inside = path.resolve().is_relative_to(root / "src")
        return str(path.resolve().relative_to(root / "src" if inside else root).with_suffix(""))

    own = module(source)
    built = scratch / (own.replace("/", "-") + ".o")
    output_of(compiler, *FLAGS, f"-I{root}/include", f"-I{root}/src", source, "-o", built)
    unit = Unit({}, set(), set())
    for line in output_of("nm", "--defined-only", "--line-numbers", built):
        symbol, _, place = line.partition("\t")
        _, kind, name = symbol.split()
        file = Path(place.rpartition(":")[0]).resolve()
        known = kind in "tT" and place and file.is_relative_to(root)
        unit.module_of[name] = module(file) if known else own
        if kind.isupper():
            unit.exported.add(name)
    caller = None
    for line in output_of("objdump", "--reloc", built):
        if heading := re.match(r"RELOCATION RECORDS FOR \[(.*)\]", line):
            section = heading[1]
            is_debug = section.startswith(".debug")
            caller = None if is_debug else unit.module_of.get(SECTION.sub("", section), own)
        elif caller and (entry := re.match(r"[0-9a-f]+ +\S+ +([\w.]+)", line)):
            unit.references.add((caller, SECTION.sub("", entry[1])))
    return unit


def read_graph(root: Path, compiler: str, sources: list[Path]) -> Graph:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        units = list(pool.map(lambda c: read_unit(root, compiler, c, Path(scratch)), sources))
    exported = {name: unit.module_of[name] for unit in units for name in unit.exported}
    graph: Graph = defaultdict(lambda: defaultdict(set))
    for unit in units:
        for caller, name in unit.references:
            callee = unit.module_of.get(name) or exported.get(name)
            if callee and callee != caller:
                graph[caller][callee].add(name)
    return graph


def reachable(graph: Graph, start: str) -> set[str]:
    found, pending = {start}, [start]
    while pending:
        fresh = set(graph.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found


def find_circles(graph: Graph) -> list[tuple[str, ...]]:
    """The strongly connected components that have more than one module."""
    reach = {module: reachable(graph, module) for module in graph}
    components = {tuple(sorted(b for b in reach[a] if a in reach.get(b, ()))) for a in reach}
    return sorted(component for component in components if len(component) > 1)


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    root = Path(sys.argv[1]).resolve()
    sources: list[Path] = []
    for layer in sys.argv[3:]:
        sources += sorted((root / "src" / layer).rglob("*.c")) or sys.exit(f"No sources in {layer}")
    graph = read_graph(root, sys.argv[2], sources)
    if not graph:
        sys.exit("No calls were found, so nothing was checked")
    circles = find_circles(graph)
    for circle in circles:
        too_large = len(circle) > LARGEST_CIRCLE
        print(f"{'TOO LARGE: a' if too_large else 'A'} circle of {len(circle)}: {' '.join(circle)}")
        for caller in circle if too_large else ():
            for callee in sorted(set(graph[caller]) & set(circle)):
                print(f"    {caller} -> {callee}: {' '.join(sorted(graph[caller][callee]))}")
    return int(any(len(circle) > LARGEST_CIRCLE for circle in circles))


if __name__ == "__main__":
    sys.exit(main())
