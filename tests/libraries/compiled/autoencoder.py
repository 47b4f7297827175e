"""Trains a variational autoencoder, whose noise is drawn in compiled code."""
import torch
from torch import nn

torch.manual_seed(0)
encode, decode = nn.Linear(20, 8), nn.Sequential(nn.Linear(4, 16), nn.ReLU(), nn.Linear(16, 20))


@torch.compile
def evidence_bound(x):
    mean, log_variance = encode(x).chunk(2, dim=1)
    code = mean + torch.randn_like(mean) * (0.5 * log_variance).exp()
    divergence = -0.5 * (1 + log_variance - mean.square() - log_variance.exp()).sum()
    return nn.functional.binary_cross_entropy_with_logits(decode(code), x, reduction="sum") + divergence


optimizer = torch.optim.Adam([*encode.parameters(), *decode.parameters()])
data = (torch.rand(64, 20) > 0.5).float()
for epoch in range(15):
    loss = evidence_bound(data)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
print(f"loss per sample: {loss.item() / len(data):.3f}")
