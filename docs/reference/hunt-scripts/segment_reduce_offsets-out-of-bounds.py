# _segment_reduce.offsets in float32, on torch 2.14.1.
# In `result`, 1 of 3 elements depends on memory outside an allocated block.
import torch

a = torch.ones(1)
b = torch.tensor([0, 0, 1, 3])
result = torch._segment_reduce(a, 'prod', offsets=b)
print("result:", result)
