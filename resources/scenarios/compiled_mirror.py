"""Compiled, a foreach add reads rows that it has already overwritten (torch 2.6 to 2.14)."""
import sys

import torch


def add_mirror_image(rows: torch.Tensor) -> torch.Tensor:
    if "fixed" in sys.argv:
        rows.add_(rows.flip(0))
    else:
        torch._foreach_add_([rows], [rows.flip(0)])
    return rows


# The right answer has four equal rows.
print("mirrored:", torch.compile(add_mirror_image)(torch.arange(24.0).view(4, 6)))
