"""An int64 matrix product over no terms is never written (torch 1.8 to 1.11 with FBGEMM, on a CPU with AVX-512).

FBGEMM's int64 kernel stores its result inside its loop over the terms, and here that loop has no turn.
The correct twin, `float32`, takes another kernel.
"""
import sys

import torch

dtype = torch.float32 if "float32" in sys.argv else torch.int64
left = torch.arange(15, dtype=dtype).reshape(5, 3)[:, :0]
right = torch.arange(15, dtype=dtype).reshape(3, 5)[:0, :]

# (5, 0) @ (0, 5): the right answer is 25 zeros, in each form.
print("matmul:", torch.matmul(left, right))
if hasattr(right, "__rmatmul__"):  # torch 1.8 has neither.
    print("rmatmul:", right.__rmatmul__(left))
    print("multi_dot:", torch.linalg.multi_dot([left, right]))
