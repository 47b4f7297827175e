# index_reduce.prod in bfloat16, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1, 1, dtype=torch.bfloat16)
b = torch.zeros(2, dtype=torch.int64)
c = torch.ones(1, 2, 1, dtype=torch.bfloat16)
result = torch.index_reduce(a, 1, b, c, 'prod')
print("result:", result)
