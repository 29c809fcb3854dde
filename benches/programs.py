"""Builds fieldguide and its peers under target/, once."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from timing import BINARY, ROOT

PEERS = ROOT / "target/peers"
FIRST_RELEASE = "259d1fd"


def built(checkout: Path, copy: Path) -> str:
    subprocess.run(["cargo", "build", "--release", "--target-dir", ROOT / "target"], cwd=checkout, check=True)
    # The linker leaves its output in the page cache in small pieces, which slows every start.
    # An installed program, as the peers are, is not like that.
    copy.parent.mkdir(exist_ok=True)
    copy.write_bytes((ROOT / "target/release/fieldguide").read_bytes())
    copy.chmod(0o755)
    return str(copy)


def build_fieldguide() -> None:
    built(ROOT, Path(BINARY))


def first_release() -> str:
    program, checkout = PEERS / FIRST_RELEASE, PEERS / "checkout"
    if not program.exists():
        checkout.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-xm"], input=archive, cwd=checkout, check=True)
        built(checkout, program)
    return str(program)


def go(package: str, version: str) -> str:
    program = PEERS / Path(package).name
    if not program.exists():
        subprocess.run(["go", "install", f"{package}@{version}"], env=os.environ | {"GOBIN": str(PEERS)}, check=True)
    return str(program)


def smd_driver() -> str:
    subprocess.run(["go", "build", "-o", PEERS / "smd"], cwd=ROOT / "benches/smd", check=True)
    return str(PEERS / "smd")


def npm(package: str, version: str) -> str:
    program = PEERS / "node_modules/.bin" / package
    if not program.exists():
        subprocess.run(["npm", "install", "--prefix", PEERS, f"{package}@{version}"], check=True)
    return str(program)


def empty() -> str:
    PEERS.mkdir(exist_ok=True)
    subprocess.run(["cc", "-O2", "-xc", "-o", PEERS / "empty", "-"], input=b"int main(void) {}", check=True)
    return str(PEERS / "empty")
