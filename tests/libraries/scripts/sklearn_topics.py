"""Clusters short texts by their hashed words, and plots them."""
import random
import zlib

import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score, silhouette_score

TOPICS = ["flour oven butter dough sugar whisk", "mast keel anchor harbour sail tide",
          "chord tempo violin choir scale drum"]
FILLER = "the a with and near after some very".split()
BUCKETS = 32

random.seed(1)
truth = [random.randrange(3) for _ in range(150)]
texts = [random.choices(TOPICS[topic].split() + FILLER, k=14) for topic in truth]

counts = np.zeros((len(texts), BUCKETS))
for row, words in enumerate(texts):
    for word in words:
        counts[row, zlib.crc32(word.encode()) % BUCKETS] += 1
vectors = TfidfTransformer().fit_transform(counts).toarray()

kmeans = KMeans(3, n_init=3, random_state=1).fit(vectors)
print(f"inertia {kmeans.inertia_:.3f}, silhouette {silhouette_score(vectors, kmeans.labels_):.3f}, "
      f"ARI {adjusted_rand_score(truth, kmeans.labels_):.3f}")
plt.scatter(*PCA(2, random_state=1).fit_transform(vectors).T, c=kmeans.labels_)
plt.title("Topics")
plt.savefig("topics.pdf")
