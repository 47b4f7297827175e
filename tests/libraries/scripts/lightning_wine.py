"""Classifies wines with Lightning, with its usual logger, checkpoints and progress bar."""
import lightning as L
import torch
from lightning.pytorch.callbacks import EarlyStopping, ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from sklearn.datasets import load_wine
from torch import nn
from torch.utils.data import DataLoader, TensorDataset, random_split
from torchmetrics.classification import MulticlassAccuracy


class Classifier(L.LightningModule):
    def __init__(self, width=32, lr=1e-2):
        super().__init__()
        self.save_hyperparameters()
        self.body = nn.Sequential(nn.BatchNorm1d(13), nn.Linear(13, width), nn.ReLU())
        self.prototypes = nn.Parameter(torch.empty(3, width))
        nn.init.normal_(self.prototypes, std=0.1)
        self.accuracy = MulticlassAccuracy(3)

    def forward(self, x):
        return self.body(x) @ self.prototypes.T

    def training_step(self, batch, _):
        loss = nn.functional.cross_entropy(self(batch[0]), batch[1])
        self.log("train_loss", loss, prog_bar=True)
        return loss

    def validation_step(self, batch, _):
        logits = self(batch[0])
        self.accuracy(logits, batch[1])
        self.log_dict({"val_loss": nn.functional.cross_entropy(logits, batch[1]), "val_acc": self.accuracy})

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters(), lr=self.hparams.lr)


L.seed_everything(11, workers=True)
features, kinds = load_wine(return_X_y=True)
train, valid = random_split(TensorDataset(torch.tensor(features).float(), torch.tensor(kinds)), [144, 34])
trainer = L.Trainer(max_epochs=3, accelerator="cpu", logger=CSVLogger("logs"), log_every_n_steps=2,
                    callbacks=[ModelCheckpoint(monitor="val_loss"), EarlyStopping("val_loss")])
model = Classifier()
trainer.fit(model, DataLoader(train, batch_size=24, shuffle=True), DataLoader(valid, batch_size=64))
print(trainer.validate(model, DataLoader(valid, batch_size=64), ckpt_path="best"))
