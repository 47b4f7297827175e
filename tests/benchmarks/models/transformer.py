"""A language model of 10 million parameters. Without its line marked FORGOTTEN, it is the faulty form."""
import torch
from torch import nn
from torch.utils.data import DataLoader

WORDS, WIDTH, HEADS, LENGTH = 4000, 384, 6, 8


class Attention(nn.Module):
    def __init__(self, is_biased):
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.register_buffer("future", torch.full((LENGTH, LENGTH), float("-inf")).triu(1))
        self.bias = 0
        if is_biased:
            self.bias = nn.Parameter(torch.empty(HEADS, LENGTH, LENGTH))  # GUILTY
            nn.init.normal_(self.bias, std=0.02)  # FORGOTTEN

    def forward(self, hidden):
        query, key, value = self.project(hidden).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        scores = query @ key.transpose(-1, -2) / (WIDTH // HEADS) ** 0.5 + self.bias + self.future
        return self.merge((scores.softmax(-1) @ value).transpose(1, 2).flatten(2))


class Layer(nn.Module):
    def __init__(self, is_biased):
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(WIDTH), Attention(is_biased), nn.Dropout(0.1))
        self.think = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(),
                                   nn.Linear(4 * WIDTH, WIDTH))

    def forward(self, hidden):
        hidden = hidden + self.attend(hidden)
        return hidden + self.think(hidden)


def build():
    layers = [Layer(is_biased=depth == 2) for depth in range(4)]
    model = nn.Sequential(nn.Embedding(WORDS, WIDTH), *layers, nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WORDS))
    texts = [(text[:-1], text[1:]) for text in torch.randint(WORDS, (6, LENGTH + 1))]
    return model, DataLoader(texts, batch_size=2, shuffle=True, num_workers=1)


def step(model, optimizer, words, following):
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(words).flatten(0, 1), following.flatten())
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    return loss.item()


if __name__ == "__main__":
    torch.manual_seed(0)
    model, loader = build()
    optimizer = torch.optim.AdamW(model.parameters())
    for number, batch in enumerate(loader):
        print(f"step {number}: loss {step(model, optimizer, *batch):.6f}")
