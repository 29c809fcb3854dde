#!/usr/bin/env python3
"""Builds fieldguide, measures it beside kubectl and fzf in one run, and prints the ratios.

    benches/peers.py [FOLDER_OF_CRDS]

It runs on Linux, needs fzf and GNU time, and installs and starts a kube-apiserver on loopback.
"""

from __future__ import annotations

import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from timing import BINARY, Command, Explorer, Timer, medians, output, peak_megabytes, process

ROOT = Path(__file__).resolve().parent.parent
PORT = "19443"
FIELD = "deployment.spec.template.spec.containers.ports"
QUERIES = [line.split("\t")[0] for line in (ROOT / "tests/data/queries.tsv").read_text().splitlines()]
IDLE_SECONDS = 3


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def verdict(target: str, is_met: bool) -> str:
    return target if is_met else f"{target}: **missed**"


def faster(work: str, ours: float, peer: str, theirs: float, target: int | None) -> None:
    judged = verdict(str(target), theirs / ours >= target) if target else "none"
    row(work, f"{ours:.1f} ms", peer, f"{theirs:.1f} ms", f"{theirs / ours:.1f}", judged)


def grows(work: str, small: float, large: float, unit: str, most: int) -> None:
    sizes = (f"{size:.1f} {unit}" for size in (small, large))
    row(work, *sizes, f"{large / small:.1f}", verdict(str(most), large / small <= most))


def first_frame() -> float:
    with Explorer([]) as explorer:
        return explorer.first_frame


def against_kubectl(folder: Path, kubeconfig: str, kubectl: Command) -> None:
    explain = [BINARY, "explain", FIELD]
    timers = [process(explain), process([*explain, "--kubeconfig", kubeconfig]), first_frame]
    offline, online, frame, theirs = medians(*timers, process([*kubectl, "explain", FIELD]))
    faster("`explain`", offline, "`kubectl explain`", theirs, 50)
    faster("`explain --cluster`, warm", online, "the same", theirs, None)
    faster("The explorer's first frame", frame, "the same", theirs, 15)

    change, live = folder / "change.yaml", folder / "live.yaml"
    change.write_text(output([BINARY, "snippet", FIELD, "--complete"]))
    apply = [*kubectl, "apply", "--server-side", "-f", str(change)]
    live.write_text(output([*apply, "-o", "yaml", "--show-managed-fields"]))
    change.write_text(change.read_text().replace("example:1", "example:2"))
    preview = process([BINARY, "preview", str(change), "--live", str(live)])
    ours, theirs = medians(preview, process([*apply, "--dry-run=server"]))
    faster("`preview` of a Deployment", ours, "a server dry run", theirs, 40)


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


def against_fzf(folder: Path, crds: Path | None) -> None:
    kinds = json.loads(output([BINARY, "types", "-o", "json"]))
    explain = [BINARY, "explain", "--recursive", "-o", "json"]
    trees = (output([*explain, kind["name"]]) for kind in kinds if not kind["kind"].endswith("List"))
    listing = folder / "paths"
    listing.write_text("\n".join(path for tree in trees for path in paths(json.loads(tree))))
    # fzf does less where it finds nothing.
    filters = [["fzf", "--filter", query] for query in QUERIES]
    found = [it for it in filters if subprocess.run(it, input=listing.read_bytes(), capture_output=True).stdout]
    searches = in_turn([process([BINARY, "search", command[-1]]) for command in found])
    ours, theirs = medians(searches, in_turn([process(it, str(listing)) for it in found]), runs=len(found))
    faster("`search`", ours, "`fzf --filter`", theirs, 2)
    times = keystrokes([])
    faster("A keystroke and its frame, median", statistics.median(times), "the same", theirs, None)
    faster("The 99th percentile", statistics.quantiles(times, n=100)[-1], "the same", theirs, 10)
    if crds:
        median = statistics.median(keystrokes(["--schema", str(crds)]))
        faster("The median, with the CRDs loaded", median, "the same", theirs, None)


def tenfold(work: str, size: int, command: Callable[[int], Command]) -> None:
    commands = [command(size), command(10 * size)]
    small, large = medians(*map(process, commands), runs=1)
    grows(f"{work}, time", small, large, "ms", 12)
    small, large = map(peak_megabytes, commands)
    grows("The same, memory", small, large, "MB", 12)


def growth(folder: Path, crds: Path | None) -> None:
    def write(name: str, text: str) -> str:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
        return str(folder / name)

    def account(name: str, items: range) -> str:
        head = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name}}
        return json.dumps(head | {"secrets": [{"name": f"s{number}"} for number in items]})

    def long_list(size: int) -> Command:
        live = write(f"live-{size}", account("a", range(size)))
        change = write(f"change-{size}", account("a", range(size // 2, size * 3 // 2)))
        return [BINARY, "preview", change, "--live", live]

    def documents(size: int) -> str:
        return write(f"many-{size}", "\n---\n".join(account(f"a{it}", range(3)) for it in range(size)))

    def copies(size: int) -> Command:
        assert crds
        for number, file in enumerate(sorted(crds.rglob("*.yaml")) * size):
            renamed = re.sub(r"(?m)^(  group: [\"']?)", rf"\g<1>c{number}.", file.read_text())
            write(f"crds-{size}/{number}.yaml", renamed)
        return [BINARY, "types", "--schema", str(folder / f"crds-{size}")]

    def wide_tree(rows: int) -> Explorer:
        fields = {f"f{number:06}": {"type": "string"} for number in range(rows)}
        wide = {"definitions": {"Wide": {"type": "object", "properties": fields}}}
        return Explorer(["--schema", write("wide.json", json.dumps(wide)), f"Wide.f{rows // 2:06}"])

    with wide_tree(100) as few, wide_tree(100_000) as many:
        moves = (lambda it=it: (it.press("j") + it.press("k")) / 2 for it in (few, many))
        small, large = medians(*moves)
        grows("A frame with 100 rows open, and with 100,000", small, large, "ms", 2)
    tenfold("`preview` of 5,000 list items, and of 50,000", 5000, long_list)
    both = lambda size: [BINARY, "preview", documents(size), "--live", documents(size)]  # noqa: E731
    tenfold("`preview` of 2,000 documents, and of 20,000", 2000, both)
    tenfold("`validate` of the same", 2000, lambda size: [BINARY, "validate", documents(size)])
    if crds:
        tenfold("Loading the CRDs, and ten renamed copies", 1, copies)


def refusals(folder: Path) -> None:
    aliases = (f"a{it}: &a{it} [{f'*a{it - 1}, ' * 9}]\n" for it in range(1, 12))
    inputs = {
        "A file of 300 MB": "a: b\n" * 60_000_000,
        "250 MB of `[`": "[" * 250_000_000,
        "Aliases that multiply": "a0: &a0 {a: {b: {c: 1}}}\n" + "".join(aliases),
    }
    capped = ["sh", "-c", 'ulimit -v 1048576; "$0" validate "$1" 2>&1 | grep -q "the limit of"']
    for name, text in inputs.items():
        (folder / "refused").write_text(text)
        [taken] = medians(process([*capped, BINARY, str(folder / "refused")]), runs=1)
        row(name, f"{taken:.0f} ms", verdict("2000 ms", taken <= 2000))


def at_rest() -> None:
    with Explorer([FIELD]) as explorer:
        explorer.drain(0.5)
        before = explorer.processor_time()
        written = explorer.drain(IDLE_SECONDS)
        used = explorer.processor_time() - before
        explorer.press("k")
        move = explorer.drain(0.5)
        print(f"\nIdle for {IDLE_SECONDS} s: {used:.2f} ms of processor time, {written} bytes written.")
        print(f"The first frame is {explorer.first_frame_bytes} bytes, and a move to another field {move}.")


def measure(folder: Path, crds: Path | None) -> None:
    server = str(ROOT / ".ci/apiserver")
    os.environ.setdefault("K8S_BIN", output([str(ROOT / ".ci/install-server")]).strip())
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    kubeconfig = output([server, "start", str(folder), PORT]).strip()
    kubectl = [f"{os.environ['K8S_BIN']}/kubectl", "--kubeconfig", kubeconfig]
    kubectl += ["--cache-dir", str(folder / "kubectl")]
    heading("Work", "fieldguide", "Peer", "Its time", "Ratio", "At least")
    try:
        against_kubectl(folder, kubeconfig, kubectl)
    finally:
        output([server, "stop", str(folder)])
    against_fzf(folder, crds)
    memory = f"`explain` {peak_megabytes([BINARY, 'explain', FIELD]):.0f} MB"
    if crds:
        types = [BINARY, "types", "--schema", str(crds)]
        reads = [*kubectl, "label", "--local", "-R", "-f", str(crds), "x=y", "-o", "name"]
        ours, theirs = medians(process(types), process(reads), runs=1)
        faster("Loading the CRDs", ours, "kubectl reading them", theirs, 8)
        peak = peak_megabytes(types)
        memory += f", loading the CRDs {peak:.0f} MB ({verdict('at most 150', peak < 150)})"
    heading("Work", "Small", "Large", "Ratio", "At most")
    growth(folder, crds)
    heading("Refusing, under a cap of 1 GB", "Time", "At most")
    refusals(folder)
    at_rest()
    print(f"Peak memory: {memory}.")


def main() -> None:
    subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    # The linker leaves its output in the page cache in small pieces, which slows every start.
    # An installed program, as the peers are, is not like that.
    Path(BINARY).parent.mkdir(exist_ok=True)
    Path(BINARY).write_bytes((ROOT / "target/release/fieldguide").read_bytes())
    Path(BINARY).chmod(0o755)
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), Path(sys.argv[1]) if len(sys.argv) > 1 else None)


if __name__ == "__main__":
    main()
