"""Lets a hot spot spread over a plate."""
import gzip
import pickle

import matplotlib.pyplot as plt
import numpy as np
from numba import njit


@njit(cache=True)
def diffuse(plate, rate, steps):
    rows, columns = plate.shape
    for _ in range(steps):
        after = plate.copy()
        for i in range(1, rows - 1):
            for j in range(1, columns - 1):
                around = plate[i - 1, j] + plate[i + 1, j] + plate[i, j - 1] + plate[i, j + 1]
                after[i, j] += rate * (around - 4 * plate[i, j])
        plate = after
    return plate


np.random.seed(0)
plate = 20 + np.random.rand(48, 48)
plate[20:28, 20:28] = 300
plate = diffuse(plate, 0.2, 100)
print("mean", plate.mean(), "max", plate.max())

with gzip.open("plate.pkl.gz", "wb") as file:
    pickle.dump({"steps": 100, "plate": plate}, file)
plt.imshow(plate, cmap="inferno")
plt.colorbar()
plt.savefig("plate.svg")
