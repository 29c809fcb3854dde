#!/usr/bin/env python3
"""Lists the types of the k8s-openapi crate's newest release in described.rs, beside this script.

The build asks the crate for their descriptions, and Rust cannot list a crate's types by itself.
"""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def release_folder() -> Path:
    command = ["cargo", "metadata", "--format-version", "1"]
    metadata = json.loads(subprocess.run(command, check=True, capture_output=True, cwd=HERE).stdout)
    crate = next(it for it in metadata["packages"] if it["name"] == "k8s-openapi")
    releases = Path(crate["manifest_path"]).parent.glob("src/v1_*")
    return max(releases, key=lambda folder: int(folder.name.removeprefix("v1_")))


def main() -> None:
    folder = release_folder()
    sources = {file: file.read_text() for file in sorted(folder.glob("*/**/*.rs"))}
    # The generator follows references, so a type that another one holds needs no line.
    held = {it for text in sources.values() for it in re.findall(r"subschema_for::<crate::([\w:]+)>", text)}
    lines = []
    for file, text in sources.items():
        if found := re.search(r"impl crate::schemars::JsonSchema for (\w+) ", text):
            name = "::".join([*file.parent.relative_to(folder).parts, found[1]])
            if name not in held or "impl crate::Resource for" in text:
                lines.append(f"    {name},\n")
    release = folder.name.removeprefix("v").replace("_", ".")
    head = f'// Written by described.py.\ndescribed! {{\n    "{release}":\n'
    (HERE / "described.rs").write_text(head + "".join(lines) + "}\n")


if __name__ == "__main__":
    main()
