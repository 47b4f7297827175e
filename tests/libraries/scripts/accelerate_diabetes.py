"""Regression with gradient accumulation, saved into a folder that is named after the time."""
import logging
from datetime import datetime

import torch
from accelerate import Accelerator
from accelerate.logging import get_logger
from accelerate.utils import set_seed
from sklearn.datasets import load_diabetes
from torch.utils.data import DataLoader, TensorDataset

logging.basicConfig(format="%(asctime)s - %(name)s - %(message)s", datefmt="%m/%d/%Y %H:%M:%S", level=logging.INFO)
logger = get_logger(__name__)


def main():
    started = datetime.now()
    accelerator = Accelerator(cpu=True, gradient_accumulation_steps=2)
    set_seed(2024)

    x, y = (torch.tensor(array, dtype=torch.float32) for array in load_diabetes(return_X_y=True))
    loader = DataLoader(TensorDataset(x * 20, (y[:, None] - y.mean()) / y.std()), batch_size=32, shuffle=True)
    model = torch.nn.Sequential(torch.nn.Linear(10, 24), torch.nn.Tanh(), torch.nn.Linear(24, 1))
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 10, 0.7)
    model, optimizer, loader, scheduler = accelerator.prepare(model, optimizer, loader, scheduler)

    for epoch in range(3):
        errors = []
        for inputs, targets in loader:
            with accelerator.accumulate(model):
                error = (model(inputs) - targets).square()
                accelerator.backward(error.mean())
                optimizer.step()
                scheduler.step()
                optimizer.zero_grad()
            errors.append(accelerator.gather_for_metrics(error.detach()))
        logger.info(f"epoch {epoch}: mse {torch.cat(errors).mean():.4f}, lr {scheduler.get_last_lr()[0]:.2e}")

    accelerator.save_state(f"runs/{started:%Y%m%d-%H%M%S}")
    accelerator.print("finished in", datetime.now() - started)


if __name__ == "__main__":
    main()
