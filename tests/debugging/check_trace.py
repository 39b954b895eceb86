"""Usage: check_trace.py FILE...

Checks that each is a well-formed trace, and that known.json, script.json and crashed.json
tell their stories.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple


class Slice(NamedTuple):
    name: str
    begin: float
    end: float
    args: dict[str, Any]


def read_tracks(path: Path) -> list[tuple[str, list[Slice]]]:
    names: dict[int, str] = {}
    begun: dict[int, list[dict[str, Any]]] = defaultdict(list)
    slices: dict[int, list[Slice]] = defaultdict(list)
    now = 0.0
    for event in json.loads(path.read_bytes().decode("utf-8"))[1:]:
        track = event["tid"]
        assert event["ts"] >= now, event
        assert (track in names) != (event["ph"] == "M"), event
        now = event["ts"]
        if event["ph"] == "M":
            names[track] = event["args"]["name"]
        elif event["ph"] == "B":
            begun[track].append(event)
            assert len(begun[track]) == 1, event
        else:
            first = begun[track].pop() if event["ph"] == "E" else event
            slices[track].append(Slice(first["name"], first["ts"], now, first["args"]))
    unfinished = [event["name"] for events in begun.values() for event in events]
    crashed = path.name == "crashed.json"
    assert sorted(unfinished) == (["(unnamed)", "doomed", "step"] if crashed else []), begun
    return [(name, slices[track]) for track, name in names.items()]


def check_story(tracks: dict[str, list[Slice]]) -> None:
    odd = '"a\\b"\né🎮 ' + "\ufffd" * 6
    told = {name: [each.name for each in slices] for name, slices in tracks.items()}
    assert told["steps"] == ["step"] * 150
    assert told["scenes"] == ["(unnamed)", "play"]
    assert told[odd] == [odd, "tk_wait", odd, "tk_await", "returned", odd]
    assert told["ringer"] == ["ringer", "tk_wait", "signal 0", "aborted", "ringer"]
    sleep, waiting = tracks[odd][1], tracks[odd][3]
    assert sleep.args["at"].endswith("traced.c:13")
    assert waiting.args["signal"] == 0 and waiting.args["jiffy"] == 300
    assert sleep.end >= 1e6 and waiting.end >= 2e6
    assert [each.args for each in tracks["timers and jobs"]] == [{"jiffy": 150, "value": 9}]


def check_script(tracks: dict[str, list[Slice]]) -> None:
    waits = [each for each in tracks["Main"] + tracks["Nap"] if "at" in each.args]
    places = [(each.name, each.args["at"].rsplit("/", 1)[-1]) for each in waits]
    assert places == [
        ("tk_join", "traced.tks:7"),
        ("actor.WalkToXY(x as long, y as long)", "traced.tks:9"),
        ("tk_wait", "traced.tks:2"),
    ], places
    assert waits[0].args["joins"] == "Nap"


paths = [Path(argument) for argument in sys.argv[1:]]
if not __debug__:
    sys.exit("The checks are asserts, which Python's -O turns off.")
assert "known.json" in [path.name for path in paths], "known.json is not among the files"
for argument in paths:
    all_tracks = read_tracks(argument)
    assert len(all_tracks) > 4, "no task has a track"
    if argument.name == "known.json":
        check_story(dict(all_tracks))
    elif argument.name == "crashed.json":
        assert [each.name for each in dict(all_tracks)["doomed"]] == ["doomed", "tk_wait"]
    elif argument.name == "script.json":
        check_script(dict(all_tracks))
