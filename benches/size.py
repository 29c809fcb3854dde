"""Big input: how time and memory grow, how soon keys answer, and how soon a refusal comes."""

from __future__ import annotations

import json
import re
import statistics
from collections.abc import Callable

import programs
from bench import Bench, Json, as_yaml
from tables import amount, faster, grows, heading, row, verdict
from timing import BINARY, Command, Explorer, medians, peak_megabytes, process

IDLE_SECONDS = 3


def account(name: str, items: range) -> str:
    head = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name}}
    return json.dumps(head | {"secrets": [{"name": f"s{number}"} for number in items]})


def entry(manager: str, api_version: str, fields: Json) -> Json:
    head = {"manager": manager, "operation": "Apply", "apiVersion": api_version}
    return head | {"fieldsType": "FieldsV1", "fieldsV1": fields}


def deployment(name: str, variables: int, is_live: bool) -> Json:
    env = [{"name": f"V{it}", "value": f"{is_live} {it}"} for it in range(variables)]
    owned = {f'k:{{"name":"V{it}"}}': {".": {}, "f:name": {}, "f:value": {}} for it in range(variables)}
    fields = {"f:spec": {"f:template": {"f:spec": {"f:containers": {'k:{"name":"app"}': {"f:env": owned}}}}}}
    metadata = {"name": name} | ({"managedFields": [entry("kubectl", "apps/v1", fields)]} if is_live else {})
    pod = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": "web", "env": env}]}}
    spec = {"selector": {"matchLabels": {"app": "web"}}, "template": pod}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}


def dump(bench: Bench, megabytes: int) -> str:
    item = as_yaml([deployment("NAME", 20, is_live=True)])
    items = "".join(item.replace("NAME", f"web{it}") for it in range(megabytes * 10**6 // len(item)))
    return bench.write(f"dump{megabytes}.yaml", f"apiVersion: v1\nitems:\n{items}kind: List\n")


def one_object(bench: Bench) -> str:
    return bench.write("one.yaml", as_yaml(deployment("web7", 3, is_live=False)))


def long_list(bench: Bench, size: int) -> Command:
    live = bench.write(f"live-{size}", account("a", range(size)))
    change = bench.write(f"change-{size}", account("a", range(size // 2, size * 3 // 2)))
    return [BINARY, "preview", change, "--live", live]


def against_first_release(bench: Bench) -> None:
    command = long_list(bench, 50_000)
    commands = command, [programs.first_release(), *command[1:]]
    ours, theirs = medians(*map(process, commands), runs=1)
    faster("`preview` of 50,000 keyed items", ours, "the first release", theirs, 4)
    ours, theirs = map(peak_megabytes, commands)
    faster("Its memory", ours, "the same", theirs, 2, "MB")


def tenfold(work: str, size: int, command: Callable[[int], Command]) -> None:
    commands = [command(size), command(10 * size)]
    small, large = medians(*map(process, commands), runs=1)
    grows(f"{work}, time", small, large, "ms", 12)
    small, large = map(peak_megabytes, commands)
    grows("The same, memory", small, large, "MB", 12)


def growth(bench: Bench) -> None:
    def documents(size: int) -> str:
        return bench.write(f"many-{size}", "\n---\n".join(account(f"a{it}", range(3)) for it in range(size)))

    def managers(size: int) -> Command:
        keys = [f"k{it}" for it in range(5 * size)]
        owners = [entry(f"m{it}", "v1", {"f:data": {f"f:{key}": {} for key in keys[it::size]}}) for it in range(size)]

        def file(value: str, more: Json) -> str:
            body = {"metadata": {"name": "shared"} | more, "data": dict.fromkeys(keys, value)}
            return bench.write(f"{value}-{size}", as_yaml({"apiVersion": "v1", "kind": "ConfigMap"} | body))

        return [BINARY, "preview", file("new", {}), "--live", file("old", {"managedFields": owners}), "--as", "all"]

    def copies(size: int) -> Command:
        assert bench.crds
        for number, file in enumerate(sorted(bench.crds.rglob("*.yaml")) * size):
            renamed = re.sub(r"(?m)^(  group: [\"']?)", rf"\g<1>c{number}.", file.read_text())
            bench.write(f"crds-{size}/{number}.yaml", renamed)
        return [BINARY, "types", "--schema", str(bench.folder / f"crds-{size}")]

    def wide_tree(rows: int) -> Explorer:
        fields = {f"f{number:06}": {"type": "string"} for number in range(rows)}
        wide = {"definitions": {"Wide": {"type": "object", "properties": fields}}}
        return Explorer(["--schema", bench.write("wide.json", json.dumps(wide)), f"Wide.f{rows // 2:06}"])

    heading("Work", "Small", "Large", "Ratio", "At most")
    with wide_tree(100) as few, wide_tree(100_000) as many:
        moves = (lambda it=it: (it.press("j") + it.press("k")) / 2 for it in (few, many))
        small, large = medians(*moves)
        grows("A frame with 100 rows open, and with 100,000", small, large, "ms", 2)
    tenfold("`preview` of 5,000 list items, and of 50,000", 5000, lambda size: long_list(bench, size))
    tenfold("`preview --as all` with 100 managers, and with 1,000", 100, managers)
    both = lambda size: [BINARY, "preview", documents(size), "--live", documents(size)]  # noqa: E731
    tenfold("`preview` of 2,000 documents, and of 20,000", 2000, both)
    tenfold("`validate` of the same", 2000, lambda size: [BINARY, "validate", documents(size)])
    if bench.crds:
        tenfold("Loading the CRDs, and ten renamed copies", 1, copies)


def long_dump(bench: Bench) -> None:
    def within(work: str, taken: float, peak: float) -> None:
        row(work, amount(taken, "ms"), amount(peak, "MB"), verdict("400 MB", peak < 400))

    heading("A `List` of 100 MB", "Time", "Memory", "At most")
    file = dump(bench, 100)
    preview = [BINARY, "preview", one_object(bench), "--live", file]
    for work, command in ("`validate`", [BINARY, "validate", file]), ("`preview` of one object against it", preview):
        within(work, process(command)(), peak_megabytes(command))
    with Explorer([file], b"apiVersion") as explorer:
        explorer.settle()
        within("Opening it", explorer.first_frame, explorer.peak_megabytes())


def keys(bench: Bench) -> None:
    def slowest(work: str, arguments: Command, pressed: str) -> None:
        """Each key is pressed when the work of the one before has ended."""
        rounds = []
        for _ in range(3):
            with Explorer(arguments, b"apiVersion") as explorer:
                rounds.append([(explorer.settle(), explorer.press(key))[1] for key in pressed])
        taken, key = max(zip(map(statistics.median, zip(*rounds)), pressed))
        grows(f"{work}: `{repr(key)[1:-1]}`", ordinary, taken, "ms", 5)

    heading("The slowest key", "An ordinary one", "That one", "Ratio", "At most")
    with Explorer(["pod.spec.containers"]) as explorer:
        [ordinary] = medians(lambda: (explorer.press("j") + explorer.press("k")) / 2)
    change, live = (bench.write(f"env-{it}.yaml", as_yaml(deployment("web", 10_000, it))) for it in (False, True))
    on_merge, on_manifest = "jzGg\tnfabAAcu", "jGg\t\tm"
    slowest("Merging into a dump of 10 MB", ["preview", "-i", one_object(bench), "--live", dump(bench, 10)], on_merge)
    slowest("Merging 10,000 items", ["preview", "-i", change, "--live", live], on_merge)
    slowest("Reading that dump", [dump(bench, 10)], on_manifest)
    slowest("Reading those items", [live], on_manifest)


def refusals(bench: Bench) -> None:
    heading("Refusing, under a cap of 1 GB", "Time", "At most")
    aliases = (f"a{it}: &a{it} [{f'*a{it - 1}, ' * 9}]\n" for it in range(1, 12))
    inputs = {
        "A file of 300 MB": "a: b\n" * 60_000_000,
        "250 MB of `[`": "[" * 250_000_000,
        "Aliases that multiply": "a0: &a0 {a: {b: {c: 1}}}\n" + "".join(aliases),
    }
    capped = ["sh", "-c", 'ulimit -v 1048576; "$0" validate "$1" 2>&1 | grep -q "the limit of"']
    for name, text in inputs.items():
        [taken] = medians(process([*capped, BINARY, bench.write("refused", text)]), runs=1)
        row(name, f"{taken:.0f} ms", verdict("2000 ms", taken <= 2000))


def at_rest(_: Bench) -> None:
    with Explorer(["deployment.spec.template.spec.containers.ports"]) as explorer:
        explorer.drain(0.5)
        before = explorer.processor_time()
        written = explorer.drain(IDLE_SECONDS)
        used = explorer.processor_time() - before
        explorer.press("k")
        move = explorer.drain(0.5)
        print(f"\nIdle for {IDLE_SECONDS} s: {used:.2f} ms of processor time, {written} bytes written.")
        print(f"The first frame is {explorer.first_frame_bytes} bytes, and a move to another field {move}.")
