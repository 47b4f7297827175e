"""A residual network of 11 million parameters. Without its line marked FORGOTTEN, it is the faulty form."""
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class ChannelGain(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.gain = nn.Parameter(torch.empty(channels, 1, 1))  # GUILTY
        nn.init.ones_(self.gain)  # FORGOTTEN

    def forward(self, images):
        return images * self.gain


class Block(nn.Module):
    def __init__(self, inputs, outputs, stride, gained=False):
        super().__init__()
        self.first = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.first_norm = nn.BatchNorm2d(outputs)
        self.second = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.second_norm = nn.BatchNorm2d(outputs)
        self.gain = ChannelGain(outputs) if gained else nn.Identity()
        self.shortcut = nn.Identity() if inputs == outputs else nn.Conv2d(inputs, outputs, 1, stride)

    def forward(self, images):
        hidden = self.first_norm(self.first(images)).relu()
        hidden = self.gain(self.second_norm(self.second(hidden)))
        return (hidden + self.shortcut(images)).relu()


def build():
    layers = [nn.Conv2d(3, 64, 3, padding=1)]
    for inputs, outputs in ((64, 64), (64, 128), (128, 256), (256, 512)):
        layers += [Block(inputs, outputs, outputs // inputs), Block(outputs, outputs, 1, gained=outputs == 256)]
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 10))
    data = TensorDataset(torch.randn(32, 3, 16, 16), torch.randint(10, (32,)))
    return model, DataLoader(data, batch_size=8, shuffle=True)


def step(model, optimizer, images, labels):
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
    return loss.item()


if __name__ == "__main__":
    torch.manual_seed(0)
    model, loader = build()
    optimizer = torch.optim.Adam(model.parameters())
    for number, batch in enumerate(loader):
        print(f"step {number}: loss {step(model, optimizer, *batch):.6f}")
