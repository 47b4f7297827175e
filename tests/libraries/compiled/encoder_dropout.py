"""Trains a transformer layer with dropout to copy its tokens."""
import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(nn.Embedding(50, 32), nn.TransformerEncoderLayer(32, 4, 64, dropout=0.1, batch_first=True),
                      nn.Linear(32, 50))
fast = torch.compile(model)
optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
for step in range(10):
    tokens = torch.randint(50, (8, 12))
    loss = nn.functional.cross_entropy(fast(tokens).flatten(0, 1), tokens.flatten())
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(step, loss.item())
