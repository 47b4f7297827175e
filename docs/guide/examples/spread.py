import numpy as np

readings = np.random.normal(1000, 0.3, size=8).astype(np.float32)
variance = (readings ** 2).mean() - readings.mean() ** 2
deviation = np.sqrt(variance)
print("deviation:", deviation)
