# nn.functional.pad.circular in float32, on torch 2.14.1.
# In `result`, the value depends on memory that was never written.
import torch

a = torch.ones(1, 2, 1)
result = torch.nn.functional.pad(a, (-1, 1, -2, 1), 'circular')
print("result:", result)
