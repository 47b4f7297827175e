"""With `where=` and no `out=`, NumPy never writes the elements that it skips."""
import sys

import numpy as np

counts = np.array([[3.0, 1.0, 0.0, 4.0], [0.0, 0.0, 0.0, 0.0], [2.0, 2.0, 5.0, 1.0]])
totals = counts.sum(axis=1, keepdims=True)
if "fixed" in sys.argv:
    shares = np.divide(counts, totals, where=totals > 0, out=np.zeros_like(counts))
else:
    shares = np.divide(counts, totals, where=totals > 0)

# The row without counts is meant to be 0.
print("shares:", shares)
