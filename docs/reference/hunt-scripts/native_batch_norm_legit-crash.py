# _native_batch_norm_legit in float32, on torch 2.14.1.
# The script crashed with SIGABRT.
import torch

a = torch.zeros(1, 0, 1)
b = torch.zeros(0)
c = torch.zeros(0).requires_grad_()
d = torch.zeros(0)
e = torch.zeros(0)
result = torch._native_batch_norm_legit(a, b, c, d, e, False, -1.2, 1e-05)
print("result:", result)
result[0].backward(torch.ones_like(result[0]))
print("c.grad:", c.grad)
