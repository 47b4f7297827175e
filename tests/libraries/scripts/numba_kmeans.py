"""Quantizes colours with k-means."""
import time

import numba
import numpy as np


@numba.njit(parallel=True, fastmath=True)
def step(pixels, centres):
    nearest = np.empty(len(pixels), np.int64)
    error = 0.0
    for i in numba.prange(len(pixels)):
        best = 1e30
        for k in range(len(centres)):
            distance = 0.0
            for c in range(3):
                distance += (pixels[i, c] - centres[k, c]) ** 2
            if distance < best:
                best, nearest[i] = distance, k
        error += best

    sums = np.zeros((len(centres), 4))
    for i in range(len(pixels)):
        for c in range(3):
            sums[nearest[i], c] += pixels[i, c]
        sums[nearest[i], 3] += 1
    return sums, error


numba.set_num_threads(min(4, numba.config.NUMBA_NUM_THREADS))
pixels = np.random.default_rng(0).integers(256, size=(100_000, 3)).astype(np.float64)
centres = pixels[:6].copy()
for iteration in range(4):
    tic = time.perf_counter()
    sums, error = step(pixels, centres)
    centres = sums[:, :3] / sums[:, 3:]
    print(f"iteration {iteration}: error {error / len(pixels):.3f} ({time.perf_counter() - tic:.4f} s)")
print("palette:", centres.round(1))
