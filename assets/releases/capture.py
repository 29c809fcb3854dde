#!/usr/bin/env python3
"""Captures a Kubernetes release's type graph from a running kube-apiserver.

    assets/releases/capture.py KUBECONFIG

`add`, beside this script, runs it against a server with every API and feature gate switched on.

Writes 1.N.json beside this script: one OpenAPI v3 document, a field a line, plus the resources
that discovery lists. Only facts are kept. Descriptions are the Kubernetes authors' text, and
come from the k8s-openapi crate when the project is built.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def get(kubeconfig: str, path: str) -> Any:
    command = ["kubectl", "--kubeconfig", kubeconfig, "get", "--raw", path]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def deprecation(kubeconfig: str, path: str) -> Json:
    """What the server's warning for a resource says: since when, until when, and what to use."""
    command = ["kubectl", "--kubeconfig", kubeconfig, "get", "--raw", f"{path}?limit=1"]
    warning = subprocess.run(command, check=False, capture_output=True, text=True).stderr
    patterns = {
        "deprecatedIn": r"deprecated in v(1\.\d+)",
        "removedIn": r"unavailable in v(1\.\d+)",
        "successor": r"; use (\S+ \w+)",
    }
    found = {key: re.search(pattern, warning) for key, pattern in patterns.items()}
    return {key: match[1] for key, match in found.items() if match}


def facts(schema: Json) -> Json:
    """The schema without its prose."""
    kept = {key: value for key, value in schema.items() if key != "description"}
    if "properties" in kept:
        kept["properties"] = {name: facts(field) for name, field in kept["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(kept.get(key), dict):
            kept[key] = facts(kept[key])
    if len(kept.get("allOf", [])) == 1:
        kept.update(kept.pop("allOf")[0])
    return kept


def schemas(kubeconfig: str) -> Json:
    found: Json = {}
    for entry in get(kubeconfig, "/openapi/v3")["paths"].values():
        document = get(kubeconfig, entry["serverRelativeURL"])
        for name, schema in document.get("components", {}).get("schemas", {}).items():
            found[name] = facts(schema)
    return found


def resources(kubeconfig: str) -> Iterator[Json]:
    """Every resource, in the order in which kubectl would prefer them."""
    versions = ["v1"] + [
        version["groupVersion"]
        for group in get(kubeconfig, "/apis")["groups"]
        for version in group["versions"]
    ]
    for version in versions:
        root = "/api" if version == "v1" else "/apis"
        listed = get(kubeconfig, f"{root}/{version}")["resources"]
        names = {resource["name"] for resource in listed}
        for resource in sorted(listed, key=lambda resource: resource["name"]):
            if "/" not in resource["name"]:
                yield {
                    "apiVersion": version,
                    "kind": resource["kind"],
                    "plural": resource["name"],
                    "shortNames": resource.get("shortNames", []),
                    "namespaced": resource["namespaced"],
                    "status": resource["name"] + "/status" in names,
                    **deprecation(kubeconfig, f"{root}/{version}/{resource['name']}"),
                }


def compact(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def definition(name: str, schema: Json) -> str:
    own = compact({key: value for key, value in schema.items() if key != "properties"})
    if "properties" not in schema:
        return f'"{name}":{own}'
    fields = ",\n".join(
        f"  {compact(field)}:{compact(body)}" for field, body in sorted(schema["properties"].items())
    )
    return f'"{name}":{own[:-1]},"properties":{{\n{fields}\n}}}}'


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    kubeconfig = sys.argv[1]
    version = get(kubeconfig, "/version")
    release = f"{version['major']}.{version['minor']}"
    listed = ",\n".join(compact(resource) for resource in resources(kubeconfig))
    types = ",\n".join(definition(*entry) for entry in sorted(schemas(kubeconfig).items()))
    file = Path(__file__).with_name(f"{release}.json")
    file.write_text(
        f'{{"openapi":"3.0.0","info":{{"title":"Kubernetes","version":"{release}"}},\n'
        f'"x-fieldguide-resources":[\n{listed}\n],\n'
        f'"components":{{"schemas":{{\n{types}\n}}}}}}\n'
    )
    print(file)


if __name__ == "__main__":
    main()
