"""Wider registers add float32 numbers in another order, and so round them differently. Whole numbers are exact."""
import sys

import numpy as np

generator = np.random.default_rng(0)
cents = generator.integers(1, 10_000, size=(4, 500))
sold = generator.integers(1, 50, size=(500, 6))
if "fixed" in sys.argv:
    takings = (cents @ sold) / 100
else:
    takings = (cents / 100).astype(np.float32) @ sold.astype(np.float32)
print("takings:", takings)
