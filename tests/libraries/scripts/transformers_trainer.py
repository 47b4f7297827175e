"""Fine-tunes the top of a sentence encoder to route support tickets."""
from transformers import (AutoModelForSequenceClassification, AutoTokenizer, DataCollatorWithPadding, Trainer,
                          TrainingArguments, set_seed)

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TICKETS = [
    ("I was charged twice", "billing"), ("Please send the invoice again", "billing"),
    ("The parcel has not arrived", "shipping"), ("Can I change the delivery address?", "shipping"),
    ("The app closes when I open it", "bug"), ("The export button does nothing", "bug"),
    ("I forgot my password", "account"), ("Please delete my profile", "account"),
]

set_seed(0)
labels = sorted({label for _, label in TICKETS})
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForSequenceClassification.from_pretrained(MODEL, num_labels=len(labels))
for name, parameter in model.named_parameters():
    parameter.requires_grad = name.startswith(("classifier", "bert.pooler"))
dataset = [{**tokenizer(text), "label": labels.index(label)} for text, label in TICKETS]


def compute_metrics(prediction):
    return {"accuracy": float((prediction.predictions.argmax(-1) == prediction.label_ids).mean())}


arguments = TrainingArguments("tickets", num_train_epochs=2, per_device_train_batch_size=4, learning_rate=5e-3,
                              logging_steps=1, save_strategy="no", report_to="none", use_cpu=True)
trainer = Trainer(model=model, args=arguments, train_dataset=dataset, eval_dataset=dataset,
                  data_collator=DataCollatorWithPadding(tokenizer), compute_metrics=compute_metrics)
trainer.train()
metrics = trainer.evaluate()
trainer.save_metrics("eval", metrics)
trainer.save_model()
print(f"accuracy {metrics['eval_accuracy']:.2f}, loss {metrics['eval_loss']:.4f}")
