"""What every part of the benchmarks works with: a folder, a server, and perhaps published CRDs."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from timing import ROOT, Command, output

PORT = 19443

Json = dict[str, Any]


def as_yaml(value: Json | list[Json]) -> str:
    # Through JSON, so that nothing is written as an alias.
    return yaml.dump(json.loads(json.dumps(value)), Dumper=yaml.CSafeDumper)


@dataclass
class Bench:
    folder: Path
    crds: Path | None

    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def fresh(self) -> str:
        return tempfile.mkdtemp(dir=self.folder)

    def kubectl(self, kubeconfig: str) -> Command:
        program = f"{os.environ['K8S_BIN']}/kubectl"
        return [program, "--kubeconfig", kubeconfig, "--cache-dir", str(self.folder / "kubectl")]

    @contextmanager
    def server(self) -> Iterator[str]:
        """Gives its kubeconfig. It runs no longer than it has to, since it takes processor time."""
        script, state = str(ROOT / ".ci/apiserver"), self.fresh()
        try:
            yield output([script, "start", state, str(PORT)]).strip()
        finally:
            output([script, "stop", state])

    def published(self, path: str) -> str:
        with self.server() as kubeconfig:
            return output([*self.kubectl(kubeconfig), "get", "--raw", path])
