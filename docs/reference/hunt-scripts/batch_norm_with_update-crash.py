# _batch_norm_with_update in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1).requires_grad_()
b = torch.zeros(0)
c = torch.zeros(0)
d = torch.ones(1)
e = torch.ones(1)
result = torch.ops.aten._batch_norm_with_update(a, b, c, d, e, 0.5, 1e-05)
print("result:", result)
result[0].backward(torch.ones_like(result[0]))
print("a.grad:", a.grad)
