"""A variational autoencoder on two rings, with a plot of its samples."""
import matplotlib.pyplot as plt
import torch
from torch import nn
from tqdm.auto import trange

torch.manual_seed(7)
angle = torch.rand(512) * 2 * torch.pi
radius = torch.randint(1, 3, (512,)) + 0.05 * torch.randn(512)
points = torch.stack([radius * angle.cos(), radius * angle.sin()], 1)


class VAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.Sequential(nn.Linear(2, 32), nn.SiLU(), nn.Linear(32, 32), nn.SiLU(), nn.Linear(32, 4))
        self.decoder = nn.Sequential(nn.Linear(2, 32), nn.SiLU(), nn.Linear(32, 32), nn.SiLU(), nn.Linear(32, 2))
        layers = [module for module in self.modules() if isinstance(module, nn.Linear)]
        for layer in layers:
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)

    def forward(self, x):
        mean, log_variance = self.encoder(x).chunk(2, dim=1)
        posterior = torch.distributions.Normal(mean, (0.5 * log_variance).exp())
        divergence = torch.distributions.kl_divergence(posterior, torch.distributions.Normal(0, 1))
        return self.decoder(posterior.rsample()), divergence.sum(1).mean()


vae = VAE()
optimizer = torch.optim.Adam(vae.parameters(), 5e-3)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 60)
losses = []
for _ in trange(60):
    rebuilt, divergence = vae(points)
    loss = (rebuilt - points).square().sum(1).mean() + 0.1 * divergence
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    schedule.step()
    losses.append(loss.item())
print("final loss", losses[-1])

samples = vae.decoder(torch.randn(300, 2)).detach()
figure, (left, right) = plt.subplots(1, 2, figsize=(7, 3))
left.semilogy(losses)
right.scatter(*points.T, s=4, label="data")
right.scatter(*samples.T, s=4, label="samples")
right.legend()
figure.savefig("vae.png", dpi=80)
