import numpy as np

# A filter for a 40 x 40 picture: rows 0 to 19
# are kept as they are, and the rest doubled.
gain = np.zeros((40, 40))
gain[:20] = 1
gain[21:] = 2
print("gain:", gain)

# When three pictures were taken, in seconds.
times = 1_700_000_000 + np.array([0, 0.5, 1])
print("times:", times)
