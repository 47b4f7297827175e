"""torch.linalg.lstsq gives LAPACK a pivot array that it never wrote (torch 1.11 to 2.6).

A pivot that is not zero tells the default driver to keep that column in front. With a zero column there, it
takes the matrix for rank 0. No garbage ends up in the answer: it only steers a branch.
"""
import torch

samples = torch.tensor([
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 2.0, 0.0],
    [0.0, 0.0, 0.0, 4.0],
    [0.0, 0.0, 0.0, 0.0],
    [0.0, 0.0, 0.0, 0.0],
])
targets = torch.tensor([[5.0, 1.0], [6.0, 4.0], [8.0, 12.0], [0.0, 0.0], [0.0, 0.0]])

# The right answer is [[0, 0], [5, 1], [3, 2], [2, 3]].
solution = torch.linalg.lstsq(samples, targets).solution
print("solution:", solution)
