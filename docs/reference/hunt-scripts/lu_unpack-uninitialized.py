# lu_unpack in complex64, on torch 2.14.1.
# In `out2`, 4 of 10 elements depend on memory that was never written.
import torch

a = torch.ones(2, 1, 5, 1, dtype=torch.complex64)
b = torch.tensor([[[2]], [[4]]], dtype=torch.int32)
# Channels-last.
out1 = torch.empty_strided((2, 1, 5, 5), (25, 1, 5, 1), dtype=torch.complex64)
# Channels-last.
out2 = torch.empty_strided((2, 1, 5, 1), (5, 1, 1, 1), dtype=torch.complex64)
out3 = torch.empty(2, 1, 1, 1, dtype=torch.complex64)
torch.lu_unpack(a, b, out=(out1, out2, out3))
print("out1:", out1)
print("out2:", out2)
print("out3:", out3)
