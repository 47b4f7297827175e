"""torch.fft.ihfft2 never writes its `out=` if it transforms only one axis (torch 1.11 to 2.14)."""
import sys

import torch
from torch.fft import ihfft, ihfft2

signals = torch.ones(2, 4)
spectra = torch.empty(2, 3, dtype=torch.complex64)
if "fixed" in sys.argv:
    ihfft(signals, dim=1, out=spectra)
else:
    ihfft2(signals, dim=(1,), out=spectra)

# The right answer is [1, 0, 0] in each row.
print("spectra:", spectra)
