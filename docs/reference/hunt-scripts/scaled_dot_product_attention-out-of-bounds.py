# nn.functional.scaled_dot_product_attention in float32, on torch 2.14.1.
# In `result`, the value depends on memory outside an allocated block.
import torch

a = torch.ones(1, 1, 1)
b = torch.ones(1, 1, 1)
c = torch.ones(1, 2, 1)
result = torch.nn.functional.scaled_dot_product_attention(a, b, c)
print("result:", result)
