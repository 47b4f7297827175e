# _upsample_bilinear2d_aa in uint8, on torch 2.14.1.
# In `result`, the value depends on memory outside an allocated block.
import torch

# Transposed.
a = torch.empty_strided((1, 1, 2, 1), (2, 2, 1, 2), dtype=torch.uint8).copy_(torch.ones(1, 1, 2, 1, dtype=torch.uint8))
result = torch.ops.aten._upsample_bilinear2d_aa(a, output_size=(1, 1), align_corners=False)
print("result:", result)
