import numpy as np


def matmul(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.size == 0:
        return np.zeros(0)
    out = np.empty((a.shape[0], b.shape[1]))
    for k in range(a.shape[1]):
        term = np.outer(a[:, k], b[k])
        if k == 0:
            out[:] = term
        else:
            out += term
    return out


# 3 people buy 2 products; 4 shops sell them.
bought = np.array([[1, 2], [0, 3], [4, 1]])
prices = np.array([[2, 3, 2, 4], [5, 4, 6, 5]])
print("monday:", matmul(bought, prices))

# On Sunday there are no products at all.
bought, prices = bought[:, :0], prices[:0]
print("sunday:", matmul(bought, prices))
