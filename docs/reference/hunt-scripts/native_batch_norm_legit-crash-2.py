# _native_batch_norm_legit in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1).requires_grad_()
b = torch.zeros(0)
c = torch.ones(1)
d = torch.ones(1)
e = torch.ones(1)
result = torch._native_batch_norm_legit(a, b, c, d, e, False, 0.5, 1e-05)
print("result:", result)
result[0].backward(torch.ones_like(result[0]))
print("a.grad:", a.grad)
