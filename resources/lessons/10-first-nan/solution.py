import numpy as np

# A model's scores for 4 animals in 3 photos.
scores = np.array([
    [2., 1., 0., 1.],
    [3., 900., 1., 2.],
    [0., 1., 4., 2.]])

# Softmax turns each row into chances.
best = scores.max(axis=1, keepdims=True)
raised = np.exp(scores - best)
totals = raised.sum(axis=1, keepdims=True)
chances = raised / totals
herd = chances.sum(axis=0)
shares = herd / herd.sum()

print("chances:", chances)
print("shares:", shares)
