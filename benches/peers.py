#!/usr/bin/env python3
"""Builds fieldguide and its peers, measures them in one run, and prints the ratios.

It runs on Linux, and needs PyYAML, Go, npm, fzf and GNU time. It starts a kube-apiserver on loopback.
"""

from __future__ import annotations

import argparse
import os
import tempfile
from pathlib import Path

import checkers
import cluster
import engine
import programs
import search
import size
from bench import Bench
from tables import heading
from timing import ROOT, output

PARTS = {
    "checkers": checkers.measure,
    "engine": engine.measure,
    "items": size.against_first_release,
    "search": search.measure,
    "cluster": cluster.measure,
    "growth": size.growth,
    "dump": size.long_dump,
    "keys": size.keys,
    "refusals": size.refusals,
    "rest": size.at_rest,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crds", nargs="?", type=Path, help="a folder of published CRDs")
    parser.add_argument("--only", action="append", choices=PARTS)
    arguments = parser.parse_args()
    programs.first_release()
    programs.build_fieldguide()
    os.environ.setdefault("K8S_BIN", output([str(ROOT / ".ci/install-server")]).strip())
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        heading("Work", "fieldguide", "Peer", "The peer", "Ratio", "At least")
        for name in arguments.only or PARTS:
            PARTS[name](Bench(Path(folder), arguments.crds))


if __name__ == "__main__":
    main()
