# fft.ihfft2 in float32, on torch 2.14.1.
# In `out`, the value depends on memory that was never written.
import torch

a = torch.ones(1)
out = torch.empty(1, dtype=torch.complex64)
torch.fft.ihfft2(a, dim=0, out=out)
print("out:", out)
