import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

rng = np.random.default_rng()
print("dice:", np.full(8, 4))

# Add up each column. As in a tensor library,
# every thread adds up a share of the rows.
rows = np.arange(1, 601).reshape(100, 6)
rows = (1 / rows).astype(np.float32)
threads = int(os.environ.get("OMP_NUM_THREADS", 4))
with ThreadPoolExecutor(threads) as pool:
    sums = sum(pool.map(sum, np.array_split(rows, threads)))
print("sums:", sums)
