"""A softmax is cooled a little in each iteration, until its temperature is 0 and it divides by that."""
import sys

import torch
from torch import nn


class Router(nn.Module):
    """Shares each example out among four experts: evenly while it is hot, and to the best one when it is cold."""

    def __init__(self) -> None:
        super().__init__()
        self.score = nn.Linear(3, 4)

    def forward(self, examples: torch.Tensor, temperature: float) -> torch.Tensor:
        return torch.softmax(self.score(examples) / temperature, dim=1)


torch.manual_seed(0)
router, experts = Router(), nn.Linear(3, 4)
optimizer = torch.optim.SGD([*router.parameters(), *experts.parameters()], lr=0.05)
coldest = 0.1 if "fixed" in sys.argv else 0.0
for iteration in range(8):
    examples = torch.randn(6, 3)
    shares = router(examples, temperature=max(coldest, 1 - iteration / 5))
    loss = ((shares * experts(examples)).sum(dim=1) - examples[:, 0]).square().mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

print("shares:", shares.detach())
