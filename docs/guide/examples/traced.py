import torch


def soften(scores: torch.Tensor) -> torch.Tensor:
    if scores.max() > 10:
        scores = scores / scores.max()
    return scores.softmax(0)


fast = torch.jit.trace(soften, torch.ones(3))
print("weights:", fast(torch.tensor([10.0, 20.0, 30.0])))
