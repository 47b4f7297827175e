"""A character-level language model that learns a few lines, and then continues one."""
import argparse
import json
import math
import time

import torch
from torch import nn

TEXT = """the ferry leaves at seven and comes back before the tide turns.
the baker opens at six and sells the last loaf before noon.
the bus waits for the ferry, and the driver reads the paper.
""" * 20

parser = argparse.ArgumentParser()
parser.add_argument("--steps", type=int, default=30)
parser.add_argument("--seed", type=int, default=1337)
args = parser.parse_args()
torch.manual_seed(args.seed)

chars = sorted(set(TEXT))
index_of = {char: index for index, char in enumerate(chars)}
data = torch.tensor([index_of[char] for char in TEXT])


def get_batch(size=16, length=24):
    starts = torch.randint(len(data) - length - 1, (size,))
    return (torch.stack([data[i:i + length] for i in starts]),
            torch.stack([data[i + 1:i + length + 1] for i in starts]))


class CharModel(nn.Module):
    def __init__(self, vocabulary, width=48):
        super().__init__()
        self.embed = nn.Embedding(vocabulary, width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.head = nn.Linear(width, vocabulary)

    def forward(self, x, state=None):
        out, state = self.lstm(self.embed(x), state)
        return self.head(out), state


model = CharModel(len(chars))
print(f"{sum(p.numel() for p in model.parameters()):,} parameters")
optimizer = torch.optim.Adam(model.parameters(), lr=1e-2)
history = []
for step in range(args.steps):
    t0 = time.perf_counter()
    x, y = get_batch()
    loss = nn.functional.cross_entropy(model(x)[0].flatten(0, 1), y.flatten())
    optimizer.zero_grad(set_to_none=True)
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    dt = time.perf_counter() - t0
    history.append({"step": step, "loss": loss.item(), "tokens_per_second": x.numel() / dt})
    if step % 10 == 0:
        print(f"step {step:3d} | loss {loss.item():.4f} | ppl {math.exp(loss.item()):6.2f} | {dt * 1000:.1f} ms")

with open("history.json", "w") as file:
    json.dump(history, file, indent=1)

token, state, sample = data[:1].view(1, 1), None, "t"
with torch.inference_mode():
    for _ in range(40):
        logits, state = model(token, state)
        token = torch.multinomial(logits[0].softmax(-1), 1)
        sample += chars[token.item()]
print(sample)
