"""Holds the layers, from the project's root: a file may include only from its own row and those above it."""
from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Iterator

from units import includes_of

ROWS = [
    ["core/base"],
    ["core/tensor"],
    ["core/model"],
    ["core/formats", "core/casefile"],
    ["core/launch"],  # After formats, because it reads the files that a run wrote.
    ["core/engine"],
    ["core/compare"],
    ["core/present"],
    ["core/hunt", "core/prints", "core/lessons", "core/replay"],
    ["ui"],
    ["app"],
]
# It runs inside the scenario, so it shares nothing with the rest but the protocol's headers.
GUEST = "core/guest"
PROTOCOL = {f"{GUEST}/{name}" for name in (
    "heap/terms.h", "heap/plan.h", "factors/table.h", "probe/variables.h", "capture/messages.h", "files/hindrances.h",
    "capture/limits.h")}
ROW_OF = {layer: number for number, row in enumerate(ROWS) for layer in row}


def layer_of(name: str) -> str | None:
    return next((layer for layer in (*ROW_OF, GUEST) if name.startswith(layer + "/")), None)


def may_include(layer: str, header: str) -> bool:
    used = layer_of(header)
    if used == layer:
        return True
    if used is None or layer == GUEST:
        return False
    return header in PROTOCOL if used == GUEST else ROW_OF[used] <= ROW_OF[layer]


def violations() -> Iterator[str]:
    for file in sorted(file for top in ("core", "ui", "app") for file in Path(top).rglob("*")
                       if file.suffix in (".cpp", ".h")):
        layer = layer_of(str(file))
        if layer is None:
            yield f"{file}: its folder is in no layer"
            continue
        for name in includes_of(file):
            header = next((os.path.normpath(path) for path in (file.parent / name, Path(name)) if path.is_file()), None)
            if header and not may_include(layer, header):
                yield f"{file}: {layer} may not include {header}"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or 0)
