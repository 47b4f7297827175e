"""Each thread takes an equal share of ten rows. With three or four threads, the last rows are nobody's."""
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

table = np.ones((10, 4))
threads = int(os.environ.get("OMP_NUM_THREADS", 4))
share = -(-len(table) // threads) if "fixed" in sys.argv else len(table) // threads


def double(part: int) -> None:
    table[part * share:(part + 1) * share] *= 2


with ThreadPoolExecutor(threads) as pool:
    list(pool.map(double, range(threads)))
print("table:", table)
