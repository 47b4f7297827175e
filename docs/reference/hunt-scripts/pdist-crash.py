# nn.functional.pdist in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.zeros(0, 1).requires_grad_()
result = torch.nn.functional.pdist(a)
print("result:", result)
result.backward(torch.ones_like(result))
print("a.grad:", a.grad)
