"""Four rows of one parameter are never written. Training is healthy until a sequence is long enough to reach them."""
import sys

import torch
from torch import nn

WIDTH, LONGEST, USUAL = 8, 12, 8


class Positions(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.empty(LONGEST, WIDTH), requires_grad=False)
        rows = LONGEST if "fixed" in sys.argv else USUAL
        nn.init.normal_(self.table[:rows], std=0.1)

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        return words + self.table[:words.shape[1]]


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(10, WIDTH)
        self.positions = Positions()
        self.mix = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.Tanh())
        self.head = nn.Linear(WIDTH, 2)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.head(self.mix(self.positions(self.words(tokens))))


torch.manual_seed(0)
model = Tagger()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for length in range(5, LONGEST + 1):
    tokens = torch.randint(10, (4, length))
    loss = nn.functional.cross_entropy(model(tokens).transpose(1, 2), tokens % 2)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()

print("loss:", loss.detach())
