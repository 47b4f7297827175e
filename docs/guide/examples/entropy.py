import numpy as np

counts = np.array([[4, 4, 2], [5, 0, 5], [1, 1, 8]])
shares = counts / counts.sum(axis=1, keepdims=True)
surprise = -np.log2(shares)
entropy = (shares * surprise).sum(axis=1)
print("entropy:", entropy)
