"""Everyday commands and `--cluster`, beside kubectl and the first release."""

from __future__ import annotations

import asyncio
import json
import threading
import time
from pathlib import Path

import programs
from bench import PORT, Bench
from tables import faster
from timing import BINARY, Explorer, medians, output, peak_megabytes, process

FIELD = "deployment.spec.template.spec.containers.ports"
ROUND_TRIP_SECONDS = 0.1


def first_frame() -> float:
    with Explorer([]) as explorer:
        return explorer.first_frame


def everyday(bench: Bench, kubeconfig: str) -> None:
    explain, kubectl = [BINARY, "explain", FIELD], bench.kubectl(kubeconfig)
    ours, empty = medians(process(explain), process([programs.empty()]), runs=60)
    faster("`explain`", ours, "an empty process", empty, 1 / 3)
    timers = process([*explain, "--kubeconfig", kubeconfig]), first_frame
    online, frame, theirs = medians(*timers, process([*kubectl, "explain", FIELD]))
    faster("`explain --cluster`, warm", online, "`kubectl explain`", theirs, None)
    faster("The explorer's first frame", frame, "the same", theirs, 15)

    text = output([BINARY, "snippet", FIELD, "--complete"])
    change = bench.write("change.yaml", text)
    apply = [*kubectl, "apply", "--server-side", "-f", change]
    live = bench.write("live.yaml", output([*apply, "-o", "yaml", "--show-managed-fields"]))
    bench.write("change.yaml", text.replace("example:1", "example:2"))
    preview = process([BINARY, "preview", change, "--live", live])
    ours, theirs = medians(preview, process([*apply, "--dry-run=server"]))
    faster("`preview` of a Deployment", ours, "a server dry run", theirs, None)


def far_away() -> int:
    """Starts a relay to the server that delays both ways, and gives its port."""

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        later = asyncio.get_running_loop().call_later
        while data := await reader.read(1 << 16):
            later(ROUND_TRIP_SECONDS / 2, writer.write, data)
        later(ROUND_TRIP_SECONDS, writer.close)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Connecting takes a round trip too.
        await asyncio.sleep(ROUND_TRIP_SECONDS)
        answers, requests = await asyncio.open_connection("127.0.0.1", PORT)
        await asyncio.gather(carry(reader, requests), carry(answers, writer), return_exceptions=True)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return server.sockets[0].getsockname()[1]


def many_objects(bench: Bench, kubeconfig: str) -> None:
    items = [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": f"c{it}"}} for it in range(500)]
    file = bench.write("maps.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    output([*bench.kubectl(kubeconfig), "apply", "--server-side", "-f", file])
    far = bench.write("far", Path(kubeconfig).read_text().replace(f":{PORT}", f":{far_away()}"))
    both = BINARY, programs.first_release()
    commands = (["env", f"XDG_CACHE_HOME={bench.fresh()}", it, "preview", file, "--kubeconfig", far] for it in both)
    ours, theirs = medians(*map(process, commands), rounds=3, runs=1)
    faster("`preview --cluster` of 500 objects, 100 ms away", ours, "the first release", theirs, 5)


def cold(bench: Bench, kubeconfig: str, crds: Path) -> None:
    kubectl = bench.kubectl(kubeconfig)
    output([*kubectl, "apply", "--server-side", "--force-conflicts", "-R", "-f", str(crds)])
    # The server is busy with them for a while, and makes each document when it is first asked for.
    output([BINARY, "types", "--kubeconfig", kubeconfig])
    time.sleep(20)
    explain = ["explain", FIELD, "--kubeconfig", kubeconfig]
    ours, theirs = medians(
        lambda: process(["env", f"XDG_CACHE_HOME={bench.fresh()}", BINARY, *explain])(),
        lambda: process(["env", kubectl[0], *explain, "--cache-dir", bench.fresh()])(),
        runs=1,
    )
    faster("`explain --cluster`, cold, with the CRDs", ours, "`kubectl explain`, cold", theirs, 1)


def measure(bench: Bench) -> None:
    with bench.server() as kubeconfig:
        everyday(bench, kubeconfig)
        many_objects(bench, kubeconfig)
        if bench.crds:
            cold(bench, kubeconfig, bench.crds)
    if bench.crds:
        types = [BINARY, "types", "--schema", str(bench.crds)]
        reads = [*bench.kubectl(kubeconfig), "label", "--local", "-R", "-f", str(bench.crds), "x=y", "-o", "name"]
        ours, theirs = medians(process(types), process(reads), runs=1)
        faster(f"Loading the CRDs, in {peak_megabytes(types):.0f} MB", ours, "kubectl reading them", theirs, 8)
