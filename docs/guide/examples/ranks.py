import numpy as np

scores = np.array([0.2, 0.9, 0.4, 0.7])
top = np.empty(3, dtype=int)
top[:2] = scores.argsort()[-2:]
print("best:", scores[top])
