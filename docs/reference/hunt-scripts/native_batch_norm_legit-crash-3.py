# _native_batch_norm_legit in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1)
b = torch.ones(1)
c = torch.ones(1)
d = torch.zeros(0)
e = torch.ones(1)
result = torch._native_batch_norm_legit(a, b, c, d, e, True, 0.5, 1e-05)
print("result:", result)
