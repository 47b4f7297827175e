"""torch.median reads beyond a tensor that is expanded along the reduced axis (torch 1.8 to 2.14)."""
import sys

import torch

# One score for each row, broadcast over five columns.
scores = torch.tensor([[1.0], [2.0], [3.0]]).expand(3, 5)
if "fixed" in sys.argv:
    scores = scores.contiguous()

# The right answer is [1, 2, 3].
print("medians:", scores.median(dim=1).values)
