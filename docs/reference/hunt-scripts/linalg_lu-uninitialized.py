# linalg.lu in float32, on torch 2.14.1.
# In `out2`, 2 of 8 elements depend on memory that was never written.
import torch

a = torch.ones(2, 1, 2, 2)
# Channels-last.
out1 = torch.empty_strided((2, 1, 2, 2), (4, 1, 2, 1))
# Channels-last.
out2 = torch.empty_strided((2, 1, 2, 2), (4, 1, 2, 1))
# Channels-last.
out3 = torch.empty_strided((2, 1, 2, 2), (4, 1, 2, 1))
torch.linalg.lu(a, out=(out1, out2, out3))
print("out1:", out1)
print("out2:", out2)
print("out3:", out3)
