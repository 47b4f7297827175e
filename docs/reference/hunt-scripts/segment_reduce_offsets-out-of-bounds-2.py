# _segment_reduce.offsets in bfloat16, on torch 2.14.1.
# In `result`, 1 of 3 elements depends on memory outside an allocated block.
import torch

# Its rows have a gap after them, which no operator may touch.
a = torch.empty_strided((3, 1), (2, 1), dtype=torch.bfloat16).copy_(torch.ones(3, 1, dtype=torch.bfloat16))
b = torch.tensor([[0, 2], [0, 0], [0, 3]])
result = torch._segment_reduce(a, 'min', axis=1, offsets=b)
print("result:", result)
