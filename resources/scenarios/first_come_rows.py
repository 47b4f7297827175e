"""Four threads each compute a row, and the rows are stacked in the order in which they happen to finish."""
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import numpy as np


def multiples_of(base: int) -> range:
    return range(base, 7 * base, base)


with ThreadPoolExecutor(4) as pool:
    jobs = [pool.submit(multiples_of, base) for base in range(2, 6)]
    table = np.array([job.result() for job in (jobs if "fixed" in sys.argv else as_completed(jobs))])
print("table:", table)
