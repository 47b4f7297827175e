# nn.functional.embedding_bag in float32, on torch 2.14.1.
# In `a.grad`, the value depends on memory outside an allocated block.
import torch

a = torch.ones(1, 1).requires_grad_()
b = torch.zeros(1, dtype=torch.int64)
c = torch.zeros(2, dtype=torch.int64)
result = torch.nn.functional.embedding_bag(a, b, mode='sum', offsets=c, include_last_offset=True)
print("result:", result)
result.backward(torch.ones_like(result))
print("a.grad:", a.grad)
