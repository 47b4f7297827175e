"""Pins every source of random numbers before the script starts. A script's own seeding comes later, and wins."""
from __future__ import annotations

import collections
import functools
import hashlib
import os
import random
import sys
from types import FrameType
from typing import Any, Callable

from ..process.import_hooks import when_imported

_MIDDLEMEN = {__name__, "random", "secrets"}

_restarts: list[Callable[[str], object]] = []


class Entropy:
    def __init__(self, root: str) -> None:
        self._root = self._first_root = root
        self._draws: collections.Counter[str] = collections.Counter()

    def derive(self, purpose: str, size: int) -> bytes:
        self._draws[purpose] += 1
        return hashlib.shake_128(f"{self._root}/{purpose}/{self._draws[purpose]}".encode()).digest(size)

    def number(self, purpose: str) -> int:
        return int.from_bytes(self.derive(purpose, 4), "little")

    def urandom(self, size: int) -> bytes:
        # A stream for each calling module: some draw as they are imported, which a forked run has skipped.
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_globals.get("__name__") in _MIDDLEMEN:
            frame = frame.f_back
        return self.derive(f"module {frame and frame.f_globals.get('__name__')}", size)

    def restart(self, label: str) -> None:
        self._root = f"{self._first_root}/{label}"
        self._draws.clear()

    def count_fork(self) -> None:
        self._draws["fork"] += 1

    def enter_child(self) -> None:
        self._root += f"/child {self._draws['fork']}"
        random.seed(self.number("random"))


def restart(label: str) -> None:
    """Makes what is drawn from now on independent of how much was drawn before, unless the script has seeded it."""
    for restart_one in _restarts:
        restart_one(label)


def _restart_until_seeded(module: Any, number: Callable[[], int]) -> None:
    seed, seeded = module.seed, False

    @functools.wraps(seed)
    def seed_by_script(*arguments: Any, **keywords: Any) -> Any:
        nonlocal seeded
        seeded = True
        return seed(*arguments, **keywords)

    module.seed = seed_by_script
    _restarts.append(lambda _: None if seeded else seed(number()))


def pin(seed: int, worker: str = "", restartable: bool = False) -> None:
    entropy = Entropy(f"{seed}{worker}")
    if restartable:
        _restarts.append(entropy.restart)
    setattr(os, "urandom", entropy.urandom)
    setattr(random, "_urandom", entropy.urandom)  # Behind `secrets`, and so behind NumPy's default_rng().
    os.register_at_fork(before=entropy.count_fork, after_in_child=entropy.enter_child)

    seed_generator = random.Random.seed

    def seed_pinned(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_generator(self, entropy.urandom(16) if a is None else a, version)

    setattr(random.Random, "seed", seed_pinned)
    setattr(random, "seed", getattr(random, "_inst").seed)
    random.seed(entropy.number("random"))
    if restartable:
        _restart_until_seeded(random, lambda: entropy.number("random"))

    def pin_torch(torch: Any) -> None:
        number = 0

        def reseed() -> int:
            nonlocal number
            number = entropy.number("torch")
            torch.default_generator.manual_seed(number)
            if torch.version.cuda:
                torch.cuda.manual_seed_all(number)
            return number

        reseed()
        torch.seed = torch.random.seed = reseed
        _restarts.append(lambda _: reseed() if torch.initial_seed() == number else None)

    def pin_numpy(module: Any) -> None:
        module.seed(entropy.number("numpy"))
        if restartable:
            _restart_until_seeded(module, lambda: entropy.number("numpy"))

    when_imported("torch", pin_torch)
    when_imported("numpy.random", pin_numpy)
