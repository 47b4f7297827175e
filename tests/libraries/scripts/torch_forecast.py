"""Forecasts hourly load from the day before with a small convolutional network."""
import csv

import numpy as np
import torch
from numpy.lib.stride_tricks import as_strided
from torch import nn

WINDOW = 24
np.random.seed(3)
torch.manual_seed(3)

hours = np.arange(24 * 30)
load = (np.sin(hours * 2 * np.pi / 24) + 0.3 * np.sin(hours * 2 * np.pi / 168)).astype(np.float32)
load += np.random.normal(0, 0.05, len(load)).astype(np.float32)

count = len(load) - WINDOW
windows = torch.tensor(as_strided(load, (count, WINDOW + 1), load.strides * 2))
inputs, targets = windows[:, None, :-1], windows[:, -1]
split = count - 48

model = nn.Sequential(nn.Conv1d(1, 8, 5), nn.BatchNorm1d(8), nn.ReLU(), nn.MaxPool1d(2), nn.Flatten(),
                      nn.Linear(80, 1), nn.Flatten(0))
optimizer = torch.optim.RMSprop(model.parameters(), lr=2e-3)
for epoch in range(4):
    for batch in torch.randperm(split).split(64):
        loss = nn.functional.smooth_l1_loss(model(inputs[batch]), targets[batch])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print("Epoch {}: {:.5f}".format(epoch + 1, loss.item()))

model.eval()
with torch.no_grad():
    forecast = model(inputs[split:])
print("test MAE: %.4f" % (forecast - targets[split:]).abs().mean())
with open("forecast.csv", "w", newline="") as file:
    writer = csv.writer(file)
    writer.writerow(["actual", "forecast"])
    writer.writerows(zip(targets[split:].tolist(), forecast.tolist()))
