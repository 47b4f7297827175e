"""Compiles the optimizer's step, and leaves the model eager."""
import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(16, 32), nn.Tanh(), nn.Linear(32, 1))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)


@torch.compile
def update():
    optimizer.step()


x = torch.randn(64, 16)
y = x[:, :4].sum(1, keepdim=True)
for epoch in range(20):
    optimizer.zero_grad()
    loss = (model(x) - y).square().mean()
    loss.backward()
    update()
print("loss", loss)
