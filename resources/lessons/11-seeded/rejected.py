import numpy as np

rng = np.random.default_rng(42)

# Each word gets a row of random numbers.
text = "owls hunt mice and mice hide".split()
words = text
table = rng.integers(10, 99, (len(words), 4))

rows = [words.index(word) for word in text]
encoded = table[rows]

print("table:", table)
print("encoded:", encoded)
