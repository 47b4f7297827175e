"""Decodes greedily with masked attention, on a sequence that grows."""
import torch
from torch import nn

torch.manual_seed(0)


class Decoder(nn.Module):
    def __init__(self, words=100, width=32):
        super().__init__()
        self.words, self.places = nn.Embedding(words, width), nn.Embedding(64, width)
        self.norm, self.project, self.head = nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.Linear(width, words)

    def forward(self, tokens):
        length = tokens.shape[1]
        hidden = self.words(tokens) + self.places(torch.arange(length))
        query, key, value = self.project(self.norm(hidden)).chunk(3, dim=-1)
        scores = query @ key.transpose(1, 2) / key.shape[-1] ** 0.5
        scores = scores.masked_fill(torch.ones(length, length).triu(1).bool(), float("-inf"))
        return self.head(hidden + scores.softmax(-1) @ value)[:, -1].argmax(-1, keepdim=True)


decoder = torch.compile(Decoder().eval(), dynamic=True)
tokens = torch.randint(100, (2, 3))
with torch.inference_mode():
    tokens = tokens.clone()
    for _ in range(20):
        tokens = torch.cat([tokens, decoder(tokens)], dim=1)
print(tokens)
