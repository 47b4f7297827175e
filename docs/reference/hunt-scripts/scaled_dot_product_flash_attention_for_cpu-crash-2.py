# torch.ops.aten._scaled_dot_product_flash_attention_for_cpu in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1, 3, 2)
b = torch.ones(1, 1, 1, 2)
c = torch.zeros(0, 1, 2, 2)
result = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(a, b, c)
print("result:", result)
