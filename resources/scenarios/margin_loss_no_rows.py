"""multi_margin_loss never writes its result for a batch without rows (torch 1.8 to 2.14)."""
import sys

import torch

scores = torch.tensor([[0.1, 0.2, 0.7], [0.5, 0.4, 0.1]])
labels = torch.tensor([-1, -1])
labelled = labels >= 0  # No row of this batch has a label.
if "fixed" in sys.argv:
    loss = torch.nn.functional.multi_margin_loss(scores[labelled], labels[labelled], reduction="none").sum()
else:
    loss = torch.nn.functional.multi_margin_loss(scores[labelled], labels[labelled], reduction="sum")

# The right answer is 0.
print("loss:", loss)
