import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

rng = np.random.default_rng(42)
print("tickets:", rng.integers(9999, size=8))

# Add up each column. As in a tensor library,
# every thread adds up a share of the rows.
rows = np.arange(1, 1201).reshape(200, 6)
rows = (1 / rows).astype(np.float32)
n = int(os.environ.get("OMP_NUM_THREADS", 4))
with ThreadPoolExecutor(n) as threads:
    sums = sum(threads.map(
        sum, np.array_split(rows, n)))
print("sums:", sums)
