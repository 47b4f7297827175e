# nn.functional.pdist in float64, on torch 2.14.1.
# The script crashed with SIGABRT.
import torch

a = torch.zeros(0, 4, dtype=torch.float64).requires_grad_()
result = torch.nn.functional.pdist(a)
print("result:", result)
result.backward(torch.ones_like(result))
print("a.grad:", a.grad)
