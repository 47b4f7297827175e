import numpy as np

log = np.array([18., 19., 21., 24., 23., 20.])
morning = log[:3]

# Make room for more readings. The old array
# lives on for as long as a view needs it.
log = np.concatenate([log, np.zeros(6)])

rain = np.array([2., 5., 7., 9., 1., 0.])

print("morning:", morning)
print("log:", log)
