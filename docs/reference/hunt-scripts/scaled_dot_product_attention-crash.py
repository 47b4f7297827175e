# nn.functional.scaled_dot_product_attention in float32, on torch 2.14.1.
# The script crashed with SIGFPE.
import torch

a = torch.zeros(0, 1, 1, 1)
b = torch.zeros(0, 1, 1)
c = torch.ones(1, 1, 1)
result = torch.nn.functional.scaled_dot_product_attention(a, b, c, enable_gqa=True)
print("result:", result)
