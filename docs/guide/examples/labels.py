import numpy as np

np.random.seed(0)
animals = ["cat", "dog", "owl", "dog", "elk", "cat"]
classes = list(set(animals))
labels = np.array([classes.index(animal) for animal in animals])
noise = np.random.default_rng().normal(size=3)
print("labels:", labels)
print("noise:", noise)
