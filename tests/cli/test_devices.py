"""Tensors that do not live on the CPU are compared, and the verdict owns that their memory was not varied."""
import subprocess

import pytest


def test_another_device_type(sleuth):
    """torch's `lazy` device needs no hardware. Its tensors have no address, and reach us by the same copy."""
    sleuth.needs_torch(least=(1, 13))
    result = sleuth.script("""
        import torch
        import torch._lazy.ts_backend
        torch._lazy.ts_backend.init()
        steady = torch.ones(2).to("lazy") * 2
        drawn = torch.cat([torch.ones(1), torch.rand(1)]).to("lazy") * 2
    """)
    assert (result.elements("steady"), result.elements("drawn")) == ({}, {"rng": [1]}), result
    assert "the memory of the lazy device was not varied" in result.reason


def test_cuda(any_sleuth):
    asks = "import sys, torch; sys.exit(not torch.cuda.is_available())"
    if subprocess.run([any_sleuth.python, "-c", asks], capture_output=True).returncode != 0:
        pytest.skip("needs a GPU, and a torch that is built for it")
    clean = any_sleuth.script("""
        import torch
        def total():
            return torch.ones(3, device="cuda").sum().item()
        print(total())
    """)
    assert clean.verdict == "stable" and "the memory of the cuda device was not varied" in clean.reason, clean
    assert clean.json["runs"][0]["process"] == "forked"
    faulty = any_sleuth.script("""
        import torch
        row = torch.empty(3)
        row[:2] = 1
        print("out", row.cuda() * 2)
        print("drawn", torch.rand(1, device="cuda"))
    """)
    assert (faulty.elements("out"), faulty.elements("drawn")) == ({"uninitialized": [2]}, {"rng": [0]}), faulty
    assert faulty.capture("out")["findings"][0]["origin"]["line"] == 2
