"""Compiled, adding 0 gives back the very tensor and no new one, so a later write changes both (torch 2.14 to 2.16)."""
import sys

import torch


def shifted(prices: torch.Tensor, offset: int) -> torch.Tensor:
    return prices + offset


prices = torch.arange(1.0, 13.0).view(3, 4)
offer = torch.compile(shifted)(prices, 0)
if "fixed" in sys.argv:
    offer = offer.clone()
offer[0] /= 2
# The right answer is 1 to 12, as before.
print("prices:", prices)
