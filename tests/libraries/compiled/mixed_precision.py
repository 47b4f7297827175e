"""Trains a gated block in bfloat16."""
import torch
from torch import nn

torch.manual_seed(0)


class Gated(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(64))
        self.gate, self.up, self.down = nn.Linear(64, 128), nn.Linear(64, 128), nn.Linear(128, 64)

    def forward(self, x):
        normed = x * torch.rsqrt(x.float().pow(2).mean(-1, keepdim=True) + 1e-6) * self.scale
        return x + self.down(nn.functional.silu(self.gate(normed)) * self.up(normed))


model = torch.compile(Gated())
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
x, target = torch.randn(32, 64), torch.randn(32, 64)
for step in range(10):
    with torch.autocast("cpu", torch.bfloat16):
        loss = nn.functional.mse_loss(model(x), target)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step}: {loss:.4f}")
