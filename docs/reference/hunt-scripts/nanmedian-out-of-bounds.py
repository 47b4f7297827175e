# nanmedian in float32, on torch 2.14.1.
# In `result.values`, the value depends on memory outside an allocated block.
import torch

a = torch.ones(()).expand(2)
result = torch.nanmedian(a, dim=-1)
print("result:", result)
