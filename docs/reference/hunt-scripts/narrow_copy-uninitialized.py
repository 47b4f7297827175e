# narrow_copy in float32, on torch 2.14.1.
# In `out`, 1 of 2 elements depends on memory that was never written.
import torch

a = torch.ones(4)
# Every second element of its storage. No operator may touch the others.
out = torch.empty_strided((2,), (2,))
torch.narrow_copy(a, -1, 2, 2, out=out)
print("out:", out)
