"""A training step with checkpointing, a branch on a value and a print, which break it into several graphs."""
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

torch.manual_seed(0)
body, head = nn.Sequential(nn.Linear(12, 24), nn.SiLU(), nn.LayerNorm(24)), nn.Linear(24, 3)
optimizer = torch.optim.SGD([*body.parameters(), *head.parameters()], lr=0.1)


def step(x, labels):
    logits = head(checkpoint(body, x, use_reentrant=False))
    loss = nn.functional.cross_entropy(logits, labels, label_smoothing=0.1)
    print("loss", loss.detach())
    if loss > 5:
        loss = loss / 2
    loss.backward()
    return (logits.argmax(1) == labels).float().mean()


fast_step = torch.compile(step)
x, labels = torch.randn(48, 12), torch.randint(3, (48,))
for _ in range(6):
    optimizer.zero_grad()
    accuracy = fast_step(x, labels)
    optimizer.step()
print(f"accuracy {accuracy:.2f}")
