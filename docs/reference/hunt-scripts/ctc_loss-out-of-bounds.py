# nn.functional.ctc_loss in float32, on torch 2.14.1.
# In `result`, the value depends on memory outside an allocated block.
import torch

a = torch.ones(1, 1)
b = torch.tensor([-17])
result = torch.nn.functional.ctc_loss(a, b, [1], [1])
print("result:", result)
