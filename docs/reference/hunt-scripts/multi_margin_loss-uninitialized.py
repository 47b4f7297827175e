# nn.functional.multi_margin_loss in float32, on torch 2.14.1.
# In `result`, the value depends on memory that was never written.
import torch

a = torch.zeros(0, 1)
b = torch.zeros(0, dtype=torch.int64)
result = torch.nn.functional.multi_margin_loss(a, b)
print("result:", result)
