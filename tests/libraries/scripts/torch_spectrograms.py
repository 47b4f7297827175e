"""Computes band energies of many clips on a pool of threads."""
import logging
from concurrent import futures

import torch

logging.basicConfig(level=logging.INFO, format="%(asctime)s [%(threadName)s] %(message)s")
RATE = 8000


def band_energies(pitch):
    generator = torch.Generator().manual_seed(pitch)
    clip = torch.sin(2 * torch.pi * pitch * torch.arange(RATE) / RATE) + 0.1 * torch.randn(RATE, generator=generator)
    spectrum = torch.stft(clip, 256, window=torch.hann_window(256), return_complex=True).abs().square()
    logging.info("%d Hz done", pitch)
    return spectrum[:128].reshape(8, -1).mean(1).log()


pitches = list(range(200, 3800, 300))
with futures.ThreadPoolExecutor(max_workers=4) as pool:
    jobs = [pool.submit(band_energies, pitch) for pitch in pitches]
    features = torch.stack([job.result() for job in jobs])

print("loudest band:", features.argmax(1))
torch.save({"pitches": pitches, "features": features}, "features.pt")
