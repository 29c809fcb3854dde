#!/usr/bin/env python3
"""Measures a release build beside kubectl and fzf, in one run, and prints the ratios.

    cargo build --release
    K8S_BIN=$(.ci/install-server) benches/peers.py [FOLDER_OF_CRDS]

It needs fzf on PATH, and starts a kube-apiserver on loopback for kubectl to talk to.
"""

from __future__ import annotations

import json
import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = str(ROOT / "target/release/fieldguide")
PORT = "19443"
FIELD = "deployment.spec.template.spec.containers.ports"
QUERIES = ["pod anti affinity", "imagepullsecrets", "netpol egress cidr", "toleratoins"]

Command = list[str]


def output(command: Command, text: str = "") -> str:
    return subprocess.run(command, input=text, check=True, capture_output=True, text=True).stdout


def run(command: Command, runs: int = 21, stdin: Path = Path(os.devnull)) -> float:
    """The median wall time in milliseconds, after one run to warm caches."""
    times = []
    for _ in range(runs + 1):
        with stdin.open() as source:
            start = time.perf_counter()
            quiet = subprocess.DEVNULL
            subprocess.run(command, stdin=source, stdout=quiet, stderr=quiet, check=True)
            times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def peak_megabytes(command: Command) -> float:
    timed = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True)
    return int(timed.stderr.split()[-1]) / 1024


class Explorer:
    """The explorer on a pseudo-terminal of 160x50."""

    def __init__(self, arguments: Command) -> None:
        self.start = time.perf_counter()
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            termios.tcsetwinsize(0, (50, 160))
            os.execv(BINARY, [BINARY, *arguments])

    def wait_for(self, text: bytes) -> float:
        seen = b""
        while text not in seen:
            seen += os.read(self.terminal, 1 << 16)
        return 1000 * (time.perf_counter() - self.start)

    def press(self, key: str, quiet: float = 0.03) -> float:
        """Milliseconds from the key to the first byte of the frame that answers it."""
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 1 << 16)
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        select.select([self.terminal], [], [])
        return 1000 * (time.perf_counter() - start)

    def close(self) -> None:
        os.kill(self.pid, 9)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)


def first_frame(arguments: Command) -> float:
    times = []
    for _ in range(11):
        explorer = Explorer(arguments)
        times.append(explorer.wait_for(b"fieldguide"))
        explorer.close()
    return statistics.median(times)


def keystrokes(arguments: Command) -> list[float]:
    explorer = Explorer(arguments)
    explorer.wait_for(b"search")
    explorer.press("/", quiet=1)
    times = []
    for query in QUERIES:
        explorer.press("\x15", quiet=1)
        times += [explorer.press(letter) for letter in query]
    explorer.close()
    return sorted(times)


def paths(node: dict[str, Any]) -> Iterator[str]:
    yield node["path"]
    for field in node["fields"]:
        yield from paths(field)


def report(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.1f} ms | {peer} | {theirs:.1f} ms | {theirs / ours:.1f} |", flush=True)


def previews(folder: Path, kubectl: Command) -> None:
    change, live = folder / "change.yaml", folder / "live.yaml"
    change.write_text(output([BINARY, "snippet", FIELD, "--complete"]))
    apply = [*kubectl, "apply", "--server-side", "-f", str(change)]
    live.write_text(output([*apply, "-o", "yaml", "--show-managed-fields"]))
    change.write_text(change.read_text().replace("example:1", "example:2"))
    ours = run([BINARY, "preview", str(change), "--live", str(live)])
    report("`preview` of a Deployment", ours, "server dry run", run([*apply, "--dry-run=server"]))

    def long_list(items: int) -> float:
        for file, first in ((live, 0), (change, items // 2)):
            secrets = [{"name": f"s{number}"} for number in range(first, first + items)]
            account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a"}}
            file.write_text(json.dumps(account | {"secrets": secrets}))
        return run([BINARY, "preview", str(change), "--live", str(live)], runs=3)

    report("`preview`, 5,000 keyed items", long_list(5_000), "the same, 50,000", long_list(50_000))


def searches(folder: Path, crds: str | None) -> None:
    kinds = json.loads(output([BINARY, "types", "-o", "json"]))
    explain = [BINARY, "explain", "--recursive", "-o", "json"]
    trees = (output([*explain, kind["name"]]) for kind in kinds if not kind["kind"].endswith("List"))
    listing = folder / "paths"
    listing.write_text("\n".join(path for tree in trees for path in paths(json.loads(tree))))
    fzf = statistics.median(run(["fzf", "--filter", query], stdin=listing) for query in QUERIES[:2])
    ours = statistics.median(run([BINARY, "search", query]) for query in QUERIES[:2])
    report("`search`", ours, "`fzf --filter`", fzf)
    bundled = keystrokes([])
    report("A keystroke and its frame, median", statistics.median(bundled), "`fzf --filter`", fzf)
    report("The slowest keystroke", bundled[-1], "`fzf --filter`", fzf)
    if crds:
        loaded = statistics.median(keystrokes(["--schema", crds]))
        report("A keystroke, median", statistics.median(bundled), "the same with the CRDs", loaded)


def measure(folder: Path, kubeconfig: str, crds: str | None) -> None:
    kubectl = [str(Path(os.environ["K8S_BIN"], "kubectl")), "--kubeconfig", kubeconfig]
    kubectl += ["--cache-dir", str(folder / "kubectl")]
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    print("| Work | fieldguide | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    explain, theirs = [BINARY, "explain", FIELD], run([*kubectl, "explain", FIELD])
    report("`explain`", run(explain), "`kubectl explain`", theirs)
    report("`explain --cluster`, warm", run([*explain, "--kubeconfig", kubeconfig]), "the same", theirs)
    report("The explorer's first frame", first_frame([]), "the same", theirs)
    previews(folder, kubectl)
    searches(folder, crds)
    memory = f"`explain` {peak_megabytes(explain):.0f} MB"
    if crds:
        types = [BINARY, "types", "--schema", crds]
        reads = [*kubectl, "label", "--local", "-R", "-f", crds, "x=y", "-o", "name"]
        report("`types` of the CRDs", run(types, runs=3), "kubectl reading them", run(reads, runs=1))
        memory += f", `types` of the CRDs {peak_megabytes(types):.0f} MB"
    print(f"\nPeak memory: {memory}.")


def main() -> None:
    server = str(ROOT / ".ci/apiserver")
    with tempfile.TemporaryDirectory() as folder:
        kubeconfig = output([server, "start", folder, PORT]).strip()
        try:
            measure(Path(folder), kubeconfig, sys.argv[1] if len(sys.argv) > 1 else None)
        finally:
            output([server, "stop", folder])


if __name__ == "__main__":
    main()
