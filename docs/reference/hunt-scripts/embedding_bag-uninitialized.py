# nn.functional.embedding_bag in bfloat16, on torch 2.14.1.
# In `result`, 4 of 6 elements depend on memory that was never written.
import torch

a = torch.ones(2, 2, dtype=torch.bfloat16)
b = torch.zeros(2, dtype=torch.int64)
c = torch.tensor([0, 1, 0])
result = torch.nn.functional.embedding_bag(a, b, offsets=c, mode='sum')
print("result:", result)
