"""A set of objects is in the order of their addresses, so each layer draws other weights from one seed."""
import sys

import numpy as np


class Layer:
    def __init__(self) -> None:
        self.weights = np.zeros(6)


# One layer is used twice, and must be initialized once.
layers = [Layer() for _ in range(5)]
model = layers + layers[:1]
distinct = dict.fromkeys(model) if "fixed" in sys.argv else set(model)

generator = np.random.default_rng(0)
for layer in distinct:
    layer.weights = generator.normal(size=6)

weights = np.stack([layer.weights for layer in layers])
print("weights:", weights)
