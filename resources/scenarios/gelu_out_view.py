"""gelu never writes an `out=` that is not contiguous (torch 1.13 to 2.14)."""
import sys

import torch


def beside_their_gelu(inputs: torch.Tensor) -> torch.Tensor:
    table = torch.empty(3, 4)
    table[:, :2] = inputs
    if "fixed" in sys.argv:
        table[:, 2:] = torch.nn.functional.gelu(inputs)
    else:
        torch.nn.functional.gelu(inputs, out=table[:, 2:])
    return table


# The right answer is 10 everywhere.
print("table:", beside_their_gelu(torch.full((3, 2), 10.0)))
