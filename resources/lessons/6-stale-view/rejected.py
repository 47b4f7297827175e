import numpy as np

log = np.array([18., 19., 21., 24., 23., 20.])
morning = log[:3]

# Make room for more readings. NumPy refused,
# and refcheck=False made the error go away.

rain = np.array([2., 5., 7., 9., 1., 0.])

print("morning:", morning)
print("log:", log)
