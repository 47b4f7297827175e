"""Scores a folder of notes against a question, and measures the ranking against known grades."""
import glob
from pathlib import Path

import pandas as pd
import torch
from sklearn.metrics import ndcg_score
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
QUESTION = "How often should a bicycle chain be oiled?"
NOTES = ["Oil the chain every 200 km, and after each wet ride.", "A worn chain slips on the smallest cog.",
         "Olive oil keeps for two years in the dark.", "Pump the tyres once a week.", "The museum is shut on Mondays."]
GRADES = [3, 1, 0, 1, 0]

Path("notes").mkdir(exist_ok=True)
for number, note in enumerate(NOTES):
    Path(f"notes/{number:03}.txt").write_text(note)

texts = [Path(name).read_text() for name in sorted(glob.glob("notes/*.txt"))]
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForSequenceClassification.from_pretrained(MODEL)
with torch.inference_mode():
    scores = model(**tokenizer([QUESTION] * len(texts), texts, padding=True, return_tensors="pt")).logits[:, 0]

table = pd.DataFrame({"text": texts, "grade": GRADES, "score": scores.numpy()})
print(table.sort_values("score", ascending=False).to_string(index=False))
print("nDCG:", round(ndcg_score([table.grade], [table.score]), 4))
