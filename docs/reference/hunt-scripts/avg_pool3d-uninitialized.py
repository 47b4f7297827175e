# nn.functional.avg_pool3d in float32, on torch 2.14.1.
# In `out`, 1 of 2 elements depends on memory that was never written.
import torch

a = torch.ones(2, 2, 2, 2)
# Every second element of its storage. No operator may touch the others.
out = torch.empty_strided((2, 1, 1, 1), (2, 2, 2, 2))
torch.nn.functional.avg_pool3d(a, (2, 2, 2), out=out)
print("out:", out)
