"""Trains a convolutional network with batch normalization."""
import torch
from torch import nn

torch.manual_seed(0)


def block(inputs, outputs):
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True),
                         nn.MaxPool2d(2))


model = nn.Sequential(block(3, 32), block(32, 64), nn.Flatten(), nn.Linear(64 * 8 * 8, 10))
model.compile()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
images, labels = torch.randn(256, 3, 32, 32), torch.randint(10, (256,))
for batch, targets in zip(images.split(32), labels.split(32)):
    loss = nn.functional.cross_entropy(model(batch), targets)
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"loss {loss.item():.4f}")
torch.save(model.state_dict(), "classifier.pt")
