"""The `search` command and the search screen, beside fzf."""

from __future__ import annotations

import itertools
import json
import statistics
import subprocess
from collections.abc import Iterator
from typing import Any

from bench import Bench
from tables import faster
from timing import BINARY, ROOT, Command, Explorer, Timer, medians, output, process

QUERIES = [line.split("\t")[0] for line in (ROOT / "tests/data/queries.tsv").read_text().splitlines()]


def paths(node: dict[str, Any]) -> Iterator[str]:
    yield node["path"]
    for field in node["fields"]:
        yield from paths(field)


def in_turn(timers: list[Timer]) -> Timer:
    cycle = itertools.cycle(timers)
    return lambda: next(cycle)()


def keystrokes(arguments: Command) -> list[float]:
    """The time of each keystroke of the queries: like a command's, the median of several."""
    with Explorer(arguments) as explorer:
        explorer.press("/")
        explorer.drain(1)
        rounds = [[explorer.press(key) for key in "\x15".join([*QUERIES, ""])] for _ in range(5)]
        return [statistics.median(times) for times in zip(*rounds)]


def measure(bench: Bench) -> None:
    kinds = json.loads(output([BINARY, "types", "-o", "json"]))
    explain = [BINARY, "explain", "--recursive", "-o", "json"]
    trees = (output([*explain, kind["name"]]) for kind in kinds if not kind["kind"].endswith("List"))
    listing = bench.folder / "paths"
    listing.write_text("\n".join(path for tree in trees for path in paths(json.loads(tree))))
    # fzf does less where it finds nothing.
    filters = [["fzf", "--filter", query] for query in QUERIES]
    found = [it for it in filters if subprocess.run(it, input=listing.read_bytes(), capture_output=True).stdout]
    searches = in_turn([process([BINARY, "search", command[-1]]) for command in found])
    ours, theirs = medians(searches, in_turn([process(it, str(listing)) for it in found]), runs=len(found))
    faster("`search`", ours, "`fzf --filter`", theirs, 4)
    times = keystrokes([])
    faster("A keystroke and its frame, median", statistics.median(times), "the same", theirs, None)
    faster("The 99th percentile", statistics.quantiles(times, n=100)[-1], "the same", theirs, 10)
    if bench.crds:
        median = statistics.median(keystrokes(["--schema", str(bench.crds)]))
        faster("The median, with the CRDs loaded", median, "the same", theirs, None)
