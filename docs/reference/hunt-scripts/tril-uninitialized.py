# tril in float32, on torch 2.14.1.
# In `out`, 1 of 4 elements depends on memory that was never written.
import torch

a = torch.ones(2, 1, 1, 2)
# Channels-last.
out = torch.empty_strided((2, 1, 1, 2), (2, 1, 2, 1))
torch.tril(a, out=out)
print("out:", out)
