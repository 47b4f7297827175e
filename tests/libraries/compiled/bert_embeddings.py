"""Embeds padded sentences with a small BERT."""
import torch
from transformers import BertConfig, BertModel

torch.manual_seed(0)
config = BertConfig(vocab_size=500, hidden_size=64, num_hidden_layers=2, num_attention_heads=4, intermediate_size=128)
model = torch.compile(BertModel(config).eval())
tokens = torch.randint(500, (4, 16))
mask = (torch.arange(16) < torch.tensor([[16], [9], [12], [5]])).long()
with torch.no_grad():
    hidden = model(input_ids=tokens, attention_mask=mask).last_hidden_state
embeddings = torch.nn.functional.normalize((hidden * mask[..., None]).sum(1), dim=-1)
print("similarity", embeddings @ embeddings.T)
