# nn.functional.embedding_bag in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1).requires_grad_()
b = torch.zeros(1, dtype=torch.int64)
c = torch.zeros(0, dtype=torch.int64)
result = torch.nn.functional.embedding_bag(a, b, offsets=c)
print("result:", result)
result.backward(torch.ones_like(result))
print("a.grad:", a.grad)
