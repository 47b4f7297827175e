"""A set of strings has another order in each process, so each colour gets another column."""
import sys

import numpy as np

seen = ["red", "green", "blue", "green", "amber", "violet"]
columns = sorted(set(seen)) if "fixed" in sys.argv else list(set(seen))

one_hot = np.array([[colour == column for column in columns] for colour in seen], dtype=np.int8)
print("one_hot:", one_hot)
