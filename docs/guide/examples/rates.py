import numpy as np

clicks = np.array([[3, 0, 1, 8], [0, 2, 0, 4]])
views = np.array([[9, 0, 4, 16], [0, 8, 5, 16]])
rate = np.divide(clicks, views, where=views > 0)
print("rate:", rate)
