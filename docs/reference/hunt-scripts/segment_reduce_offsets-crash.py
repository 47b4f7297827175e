# _segment_reduce.offsets in float32, on torch 2.14.1.
# The script crashed with SIGSEGV.
import torch

a = torch.ones(1, 1)
b = torch.zeros(0, 2, dtype=torch.int64)
result = torch._segment_reduce(a, 'prod', axis=1, offsets=b)
print("result:", result)
