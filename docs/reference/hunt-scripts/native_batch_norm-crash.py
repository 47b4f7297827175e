# native_batch_norm in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1)
b = torch.zeros(0)
c = torch.zeros(0)
d = torch.zeros(0)
e = torch.zeros(0)
result = torch.native_batch_norm(a, b, c, d, e, True, 0.5, 1e-05)
print("result:", result)
