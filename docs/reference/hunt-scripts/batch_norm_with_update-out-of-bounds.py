# _batch_norm_with_update in float32, on torch 2.14.1.
# In `result[0]`, 1 of 2 elements depends on memory outside an allocated block.
import torch

a = torch.ones(1, 2, 1, 1)
b = torch.ones(1)
c = torch.ones(1)
d = torch.ones(1)
e = torch.ones(1)
result = torch.ops.aten._batch_norm_with_update(a, b, c, d, e, -1.0, 0.5)
print("result:", result)
