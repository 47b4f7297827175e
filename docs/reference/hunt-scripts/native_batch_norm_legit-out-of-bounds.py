# _native_batch_norm_legit in float64, on torch 2.14.1.
# In `result[0]`, 1 of 2 elements depends on memory outside an allocated block.
import torch

a = torch.ones(1, 2, 1, dtype=torch.float64)
b = torch.ones(1, dtype=torch.float64)
c = torch.ones(1, dtype=torch.float64)
d = torch.ones(1, dtype=torch.float64)
e = torch.ones(1, dtype=torch.float64)
result = torch._native_batch_norm_legit(a, b, c, d, e, False, -1.2, 1e-05)
print("result:", result)
