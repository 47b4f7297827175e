# masked.median in float32, on torch 2.14.1.
# In `result`, all 2 elements depend on memory outside an allocated block.
import torch

a = torch.ones(()).expand(2, 2)
result = torch.masked.median(a)
print("result:", result)
