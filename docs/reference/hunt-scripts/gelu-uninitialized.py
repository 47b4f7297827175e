# nn.functional.gelu in float32, on torch 2.14.1.
# In `out`, all 2 elements depend on memory that was never written.
import torch

a = torch.ones(2)
# Every second element of its storage. No operator may touch the others.
out = torch.empty_strided((2,), (2,))
torch.nn.functional.gelu(a, out=out)
print("out:", out)
