# torch.ops.aten._scaled_dot_product_flash_attention_for_cpu in float32, on torch 2.14.1.
# In `result[0]`, 1 of 2 elements depends on memory outside an allocated block.
import torch

a = torch.ones(2, 1, 1, 1)
b = torch.ones(1, 1, 1, 1)
c = torch.ones(1, 1, 1, 1)
result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(a, b, c)
print("result:", result)
