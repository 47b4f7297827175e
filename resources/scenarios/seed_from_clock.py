"""The seed is 0, which `or` takes for no seed at all. So the clock seeds the run."""
import sys
import time

import numpy as np

settings = {"seed": 0}
if "fixed" in sys.argv:
    seed = settings.get("seed", int(time.time()))
else:
    seed = settings.get("seed") or int(time.time())

weights = np.random.default_rng(seed).normal(size=(3, 5))
print("weights:", weights)
