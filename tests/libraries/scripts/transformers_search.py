"""Semantic search over a few sentences."""
import time

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BATCH = 4
CORPUS = [
    "The kettle takes three minutes to boil.", "Our train was delayed by fog.", "She repotted the tomato plants.",
    "The invoice is due at the end of the month.", "He tuned the violin before the concert.",
    "Snow closed the mountain pass.", "The library lends laptops.", "Knead the dough until it is smooth.",
    "The goalkeeper saved two penalties.", "Back up the database every night.",
]

tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModel.from_pretrained(MODEL).eval()


@torch.no_grad()
def encode(sentences):
    tokens = tokenizer(sentences, padding=True, truncation=True, return_tensors="pt")
    mask = tokens["attention_mask"].unsqueeze(-1)
    pooled = (model(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)
    return torch.nn.functional.normalize(pooled, dim=1).numpy()


start = time.time()
embeddings = np.empty((len(CORPUS), model.config.hidden_size), dtype=np.float32)
for first in tqdm(range(0, len(CORPUS), BATCH), desc="encoding"):
    embeddings[first:first + BATCH] = encode(CORPUS[first:first + BATCH])
print(f"encoded {len(CORPUS)} sentences in {time.time() - start:.2f} s")
np.save("embeddings.npy", embeddings)

for query in ("bad weather stops traffic", "how to make bread"):
    scores = embeddings @ encode([query])[0]
    for best in np.argsort(-scores)[:2]:
        print(f"{query!r}: {scores[best]:.3f} {CORPUS[best]}")
