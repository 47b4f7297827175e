"""Checks a compiled loss against the eager one, and times both."""
import time

import torch

SEED = 0
torch.manual_seed(SEED)


def focal_loss(logits, targets, gamma=2.0):
    probability = torch.sigmoid(logits)
    right = probability * targets + (1 - probability) * (1 - targets)
    return (-(1 - right) ** gamma * torch.log(right + 1e-8)).mean(dim=1)


def bench(function, *inputs, repeats=20):
    function(*inputs)
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function(*inputs)
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2] * 1e6


logits = torch.randn(8, 4096)
targets = (torch.rand(8, 4096) < 0.1).float()
compiled = torch.compile(focal_loss, fullgraph=True)
losses = compiled(logits, targets)
torch.testing.assert_close(losses, focal_loss(logits, targets))
print("losses:", losses)

eager_us, compiled_us = bench(focal_loss, logits, targets), bench(compiled, logits, targets)
print(f"eager {eager_us:.0f} us, compiled {compiled_us:.0f} us, speedup {eager_us / compiled_us:.2f}x")
