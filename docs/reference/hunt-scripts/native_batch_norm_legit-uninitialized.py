# _native_batch_norm_legit in float32, on torch 2.14.1.
# In `out1`, all 2 elements depend on memory that was never written.
import torch

# Its rows have a gap after them, which no operator may touch.
a = torch.empty_strided((2, 1, 1), (2, 2, 1)).copy_(torch.ones(2, 1, 1))
b = torch.ones(1)
c = torch.ones(1)
d = torch.ones(1)
e = torch.ones(1)
out1 = torch.empty(2, 1, 1)
out2 = torch.empty(1)
out3 = torch.empty(1)
torch._native_batch_norm_legit(a, b, c, d, e, True, -1.0, 0.5, out=(out1, out2, out3))
print("out1:", out1)
print("out2:", out2)
print("out3:", out3)
