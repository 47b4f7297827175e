# torch.ops.aten._scaled_dot_product_flash_attention_for_cpu in bfloat16, on torch 2.14.1.
# In `result[0]`, all 2 elements depend on memory outside an allocated block.
import torch

a = torch.ones(1, 2, 1, 1, dtype=torch.bfloat16)
b = torch.ones((), dtype=torch.bfloat16).expand(1, 2, 1, 1)
c = torch.ones(1, 2, 2, 1, dtype=torch.bfloat16)
result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(a, b, c)
print("result:", result)
