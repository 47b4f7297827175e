# torch.ops.aten._scaled_dot_product_flash_attention_for_cpu in float32, on torch 2.14.1.
# In `result[0]`, 1 of 4 elements depends on memory that was never written.
import torch

# Transposed.
a = torch.empty_strided((1, 1, 2, 2), (4, 4, 1, 2)).copy_(torch.ones(1, 1, 2, 2))
b = torch.ones(1, 1, 1, 2)
c = torch.ones(1, 1, 1, 2)
result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(a, b, c)
print("result:", result)
