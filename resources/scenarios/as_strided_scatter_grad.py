"""The gradient of torch.as_strided_scatter is partly never written, and wrong elsewhere (torch 1.13)."""
import torch
from tensorsleuth import probe

canvas = torch.zeros(6, 8, requires_grad=True)
patch = torch.ones(3, 4)

# Paste the patch into rows 1 to 3 and columns 2 to 5.
pasted = torch.as_strided_scatter(canvas, patch, size=(3, 4), stride=(8, 1), storage_offset=10)
pasted.backward(torch.ones(6, 8))

# The right answer is 0 under the patch and 1 everywhere else.
right = torch.ones(6, 8)
right[1:4, 2:6] = 0
probe("grad", canvas.grad, expected=right)
