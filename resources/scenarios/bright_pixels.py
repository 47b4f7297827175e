"""The sum of two bytes is a byte, so the mean of two bright pixels comes out dark. Every run agrees on that."""
import sys

import numpy as np
from tensorsleuth import probe

left = np.arange(0, 240, 10, dtype=np.uint8).reshape(4, 6)
right = np.full((4, 6), 100, dtype=np.uint8)
if "fixed" in sys.argv:
    blend = ((left.astype(np.uint16) + right) // 2).astype(np.uint8)
else:
    blend = (left + right) // 2

probe("blend", blend, expected=np.arange(50, 170, 5, dtype=np.uint8).reshape(4, 6))
