"""Server-side apply in process, beside structured-merge-diff."""

from __future__ import annotations

import json
import os
import subprocess

import yaml

import programs
from bench import Bench, Json
from tables import faster
from timing import ROOT, output


def endpoints() -> Json:
    def address(number: int) -> Json:
        pod = {"kind": "Pod", "namespace": "shop", "name": f"web-{number}", "uid": f"{number:032x}"}
        return {"ip": f"10.0.{number // 250}.{number % 250}", "nodeName": f"node-{number % 40}", "targetRef": pod}

    subset = {"addresses": [address(it) for it in range(1000)], "ports": [{"port": 80, "protocol": "TCP"}]}
    return {"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "web"}, "subsets": [subset]}


def measure(bench: Bench) -> None:
    objects = [*yaml.safe_load_all((ROOT / "benches/smd/objects.yaml").read_text()), endpoints()]
    files = {it["kind"]: bench.write(f"objects/{it['kind']}", json.dumps(it)) for it in objects}
    schema, driver = bench.write("core.json", bench.published("/openapi/v3/api/v1")), programs.smd_driver()
    environment = os.environ | {"OBJECTS": str(bench.folder / "objects")}
    for kind, file in files.items():
        ours = ["cargo", "bench", "--quiet", "--", f"twice/{kind}"]
        subprocess.run(ours, cwd=ROOT, env=environment, capture_output=True, check=True)
        estimates = json.loads((ROOT / f"target/criterion/twice/{kind}/new/estimates.json").read_text())
        mean, theirs = estimates["mean"]["point_estimate"] / 1e6, float(output([driver, schema, file]))
        faster(f"Applying twice: {kind}", mean, "structured-merge-diff", theirs, 3)
