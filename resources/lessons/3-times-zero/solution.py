import numpy as np

# Three patients. The second missed a test.
tests = [[1, 2, 1, 3], [2, 2, 4], [3, 1, 2, 2]]

batch = np.empty((3, 4))
mask = np.zeros((3, 4))
for row, done in enumerate(tests):
    batch[row, :len(done)] = done
    mask[row, :len(done)] = 1

weights = np.arange(1, 21).reshape(4, 5)
masked = np.where(mask == 1, batch, 0)
hidden = masked @ weights
output = hidden - hidden.mean(axis=0)

print("masked:", masked)
print("hidden:", hidden)
print("output:", output)
