"""Trains a small network on the digits, and keeps the best checkpoint."""
import logging
import time

import torch
import torch.nn.functional as F
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split
from tqdm import tqdm

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
log = logging.getLogger("train")


class RMSNorm(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(width))
        self.shift = nn.Parameter(torch.zeros(width))

    def forward(self, x):
        return x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6) * self.scale + self.shift


@torch.no_grad()
def evaluate(model, loader):
    model.eval()
    correct = sum((model(x).argmax(1) == y).sum().item() for x, y in loader)
    return correct / len(loader.dataset)


def main():
    torch.manual_seed(0)
    images, labels = load_digits(return_X_y=True)
    data = TensorDataset(torch.tensor(images, dtype=torch.float32) / 16, torch.tensor(labels))
    train, valid = random_split(data, [0.8, 0.2])
    train_loader = DataLoader(train, batch_size=128, shuffle=True, num_workers=2)
    valid_loader = DataLoader(valid, batch_size=256)

    model = nn.Sequential(nn.Linear(64, 96), RMSNorm(96), nn.GELU(), nn.Dropout(0.1), nn.Linear(96, 10))
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
    best = 0.0
    for epoch in range(3):
        start = time.time()
        model.train()
        progress = tqdm(train_loader, desc=f"epoch {epoch}")
        for x, y in progress:
            loss = F.cross_entropy(model(x), y)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            progress.set_postfix(loss=loss.item())
        accuracy = evaluate(model, valid_loader)
        log.info("epoch %d: loss %.4f, accuracy %.3f, %.2fs", epoch, loss.item(), accuracy, time.time() - start)
        if accuracy > best:
            best = accuracy
            torch.save({"epoch": epoch, "accuracy": accuracy, "model": model.state_dict(),
                        "optimizer": optimizer.state_dict()}, "best.pt")
    print(f"best accuracy: {best:.3f}")


if __name__ == "__main__":
    main()
