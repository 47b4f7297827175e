"""Samples continuations of two prompts."""
import json
import time
from datetime import datetime

from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed

MODEL = "distilbert/distilgpt2"
set_seed(42)

tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
tokenizer.pad_token = tokenizer.eos_token
model = AutoModelForCausalLM.from_pretrained(MODEL)

prompts = ["The lighthouse keeper", "On the first day of the harvest,"]
inputs = tokenizer(prompts, return_tensors="pt", padding=True)
start = time.perf_counter()
outputs = model.generate(**inputs, max_new_tokens=6, do_sample=True, top_k=40, temperature=0.9,
                         pad_token_id=tokenizer.eos_token_id)
print(f"{outputs.numel() / (time.perf_counter() - start):.1f} tokens/s")

with open("samples.jsonl", "w") as file:
    for prompt, text in zip(prompts, tokenizer.batch_decode(outputs, skip_special_tokens=True)):
        print(repr(text))
        file.write(json.dumps({"prompt": prompt, "text": text, "made": datetime.now().isoformat()}) + "\n")
