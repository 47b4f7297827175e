"""Ranks the pages of a link table, whose ids count from 1."""
import numpy as np
from scipy import sparse, stats
from scipy.sparse.csgraph import connected_components

PAGES, LINKS = 300, 5
rng = np.random.default_rng(4)
linked_from = rng.integers(1, PAGES + 1, size=(PAGES, LINKS))

columns = linked_from.ravel() - 1
weights = 1 / np.bincount(columns)[columns]
links = sparse.csr_array((weights, columns, np.arange(0, PAGES * LINKS + 1, LINKS)), shape=(PAGES, PAGES))

rank = np.full(PAGES, 1 / PAGES)
for iteration in range(40):
    previous, rank = rank, 0.85 * (links @ rank) + 0.15 / PAGES
print(f"last change {np.abs(rank - previous).sum():.2e}")
print("top pages:", np.argsort(rank)[::-1][:5] + 1)
print(stats.describe(rank))
np.savetxt("rank.txt", rank, header="rank of each page")

graph = sparse.coo_array((np.ones(PAGES * LINKS), (np.arange(PAGES).repeat(LINKS), linked_from.ravel() - 1)))
print("components:", connected_components(graph, connection="strong")[0])
