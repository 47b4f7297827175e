"""Four threads each compute a row, and the rows are stacked in the order in which they happen to finish."""
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

import numpy as np


def powers_of(base: int) -> np.ndarray:
    return base ** np.arange(1, 7)


with ThreadPoolExecutor(4) as pool:
    jobs = [pool.submit(powers_of, base) for base in range(2, 6)]
    powers = np.stack([job.result() for job in (jobs if "fixed" in sys.argv else as_completed(jobs))])
print("powers:", powers)
