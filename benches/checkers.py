"""`validate` and the language server, beside other checkers of manifests."""

from __future__ import annotations

import gzip
import itertools
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import IO, Any

import yaml

import programs
from bench import Bench, Json, as_yaml
from tables import faster
from timing import BINARY, ROOT, Command, medians, peak_of, process, since

VERDICTS = ROOT / "tests/data/verdicts"
CLOSED_PORT = """
current-context: none
clusters: [{name: none, cluster: {server: "https://127.0.0.1:1"}}]
contexts: [{name: none, context: {cluster: none}}]
"""


def standalone(schema: Json, definitions: Json) -> Json:
    """As the schemas that are published for these tools: strict, and with no references."""
    name = schema.get("$ref", "").split("/")[-1]
    if name.endswith(("Quantity", "IntOrString")):
        return {"type": ["string", "number"]}
    if name:
        return standalone(definitions[name], definitions)
    whole = {key: schema[key] for key in ("description", "required", "enum") if key in schema}
    if "type" in schema:
        whole["type"] = [schema["type"], "null"]
    if "properties" in schema:
        fields = {key: standalone(it, definitions) for key, it in schema["properties"].items()}
        whole |= {"properties": fields, "additionalProperties": False}
    inner = ("items", "additionalProperties")
    return whole | {key: standalone(schema[key], definitions) for key in inner if key in schema}


def write_schemas(bench: Bench) -> Path:
    definitions = json.loads(bench.published("/openapi/v2"))["definitions"]
    for name, schema in definitions.items():
        # A CRD's schema contains itself.
        for kind in schema.get("x-kubernetes-group-version-kind", []) if "CustomResource" not in name else []:
            text = json.dumps(standalone(schema, definitions))
            bench.write(f"schemas/{kind['kind'].lower()}-{kind['version']}.json", text)
    return bench.folder / "schemas"


def copies(bench: Bench, name: str, objects: list[Json], count: int) -> str:
    for number, text in zip(range(count), itertools.cycle(map(as_yaml, objects))):
        bench.write(f"{name}/{number}.yaml", text)
    return str(bench.folder / name)


def built_in(bench: Bench, schemas: Path) -> None:
    objects = [yaml.safe_load(it.read_text()) for it in sorted((VERDICTS / "builtin").glob("*.yaml"))]
    folder = copies(bench, "built-in", [it for it in objects if it["kind"] != "CustomResourceDefinition"], 2000)
    kubeconform = programs.go("github.com/yannh/kubeconform/cmd/kubeconform", "v0.8.0")
    location = f"{schemas}/{{{{.ResourceKind}}}}-{{{{.ResourceAPIVersion}}}}.json"
    peer = process([kubeconform, "-strict", "-schema-location", location, folder])
    ours, theirs = medians(process([BINARY, "validate", "--release", "1.34", folder]), peer, runs=3)
    faster("`validate` of 2,000 built-in manifests", ours, "kubeconform", theirs, 10)


def custom(bench: Bench, crds: Path) -> None:
    with gzip.open(VERDICTS / "custom-create.jsonl.gz") as lines:
        bases = {case["base"]: case["sharedCrd"] for case in map(json.loads, lines) if "sharedCrd" in case}
    for crd in bases.values():
        bench.write(f"own-crds/{Path(crd).name}", (crds / crd).read_text())
    folder = copies(bench, "custom", [yaml.safe_load((VERDICTS / it).read_text()) for it in bases], 800)
    own, kubeconfig = str(bench.folder / "own-crds"), bench.write("closed", CLOSED_PORT)
    peer = ["env", f"KUBECONFIG={kubeconfig}", programs.go("sigs.k8s.io/kubectl-validate", "v0.0.4")]
    [ours] = medians(process([BINARY, "validate", folder, "--schema", own]), runs=1)
    theirs = process([*peer, folder, "--local-crds", own])()
    faster("`validate` of 800 custom resources", ours, "kubectl-validate", theirs, 50)


def receive(stream: IO[bytes]) -> Json:
    headers = dict(line.split(b":") for line in iter(stream.readline, b"\r\n"))
    return json.loads(stream.read(int(headers[b"Content-Length"])))


def first_diagnostics(command: Command, file: Path, schema: Path) -> tuple[float, float, float]:
    """The time from opening the file, the time from the server's start, and its peak memory."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout

        def send(**message: Any) -> None:
            assert server.stdin
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        abilities = {"workspace": {"configuration": True}}
        send(id=0, method="initialize", params={"rootUri": file.parent.as_uri(), "capabilities": abilities})
        receive(server.stdout)
        send(method="initialized", params={})
        opened = time.perf_counter()
        document = {"uri": file.as_uri(), "languageId": "yaml", "version": 1, "text": file.read_text()}
        send(method="textDocument/didOpen", params={"textDocument": document})
        settings = {"validate": True, "schemas": {schema.as_uri(): "*.yaml"}}
        settings |= {"schemaStore": {"enable": False}, "kubernetesCRDStore": {"enable": False}}
        while not (message := receive(server.stdout)).get("params", {}).get("diagnostics"):
            if "id" in message:
                sections = message.get("params", {}).get("items", [])
                send(id=message["id"], result=[settings if it["section"] == "yaml" else {} for it in sections])
        times = since(opened), since(started)
        peak = peak_of(server.pid)
        server.kill()
    return *times, peak


def editors(bench: Bench, schemas: Path) -> None:
    whole = subprocess.check_output([BINARY, "snippet", "deploy.spec.replicas", "--complete"], text=True)
    file = Path(bench.write("edited/web.yaml", whole.replace("replicas:", "replica:")))
    commands = [BINARY, "lsp"], [programs.npm("yaml-language-server", "2.0.0"), "--stdio"]
    runs = [[first_diagnostics(it, file, schemas / "deployment-v1.json") for it in commands] for _ in range(7)]
    ours, theirs = ([statistics.median(column) for column in zip(*server)] for server in zip(*runs))
    faster("`lsp`, from opening a file to its diagnostics", ours[0], "yaml-language-server", theirs[0], 10)
    faster("The same, from the server's start", ours[1], "the same", theirs[1], 10)
    faster("Its memory", ours[2], "the same", theirs[2], 5, "MB")


def measure(bench: Bench) -> None:
    schemas = write_schemas(bench)
    built_in(bench, schemas)
    if bench.crds:
        custom(bench, bench.crds)
    editors(bench, schemas)
