"""A folder is listed in whatever order its file system likes, so the shards are stacked in that order."""
import os
import sys
import tempfile

import numpy as np

with tempfile.TemporaryDirectory() as folder:
    for day in range(4):
        np.full(6, float(day)).tofile(os.path.join(folder, f"day{day}.bin"))

    names = os.listdir(folder)
    if "fixed" in sys.argv:
        names.sort()
    days = np.stack([np.fromfile(os.path.join(folder, name)) for name in names])

print("days:", days)
