"""Code that torch.compile or TorchScript has compiled: how it is switched off, and held against eager."""
