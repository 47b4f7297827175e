# nn.functional.max_pool2d in float16, on torch 2.14.1.
# The scenario writes right past the end of a block of 2 bytes.
import torch

a = torch.ones(1, 1, 1, dtype=torch.float16).requires_grad_()
result = torch.nn.functional.max_pool2d(a, kernel_size=(3, 2), padding=(1, 1), dilation=(1, 2))
print("result:", result)
result.backward(torch.ones_like(result))
print("a.grad:", a.grad)
