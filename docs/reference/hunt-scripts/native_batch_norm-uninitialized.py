# native_batch_norm in float32, on torch 2.14.1.
# In `out1`, all 2 elements depend on memory that was never written.
import torch

# Its rows have a gap after them, which no operator may touch.
a = torch.empty_strided((2, 1), (2, 1)).copy_(torch.ones(2, 1))
out1 = torch.empty(2, 1)
out2 = torch.empty(1)
out3 = torch.empty(1)
torch.native_batch_norm(a, None, None, None, None, True, 0.5, 1e-05, out=(out1, out2, out3))
print("out1:", out1)
print("out2:", out2)
print("out3:", out3)
