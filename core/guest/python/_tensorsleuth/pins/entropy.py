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

from ..process import user_code
from ..process.import_hooks import when_imported
from .uses import Uses

_MIDDLEMEN = {__name__, "random", "secrets"}

# A global generator is seeded before any line runs, so it is a site by itself.
GLOBAL_GENERATORS = {"torch": (1, "torch's global generator"), "numpy": (2, "NumPy's global generator"),
                     "random": (3, "the global generator of Python's `random`")}

_restarts: list[Callable[[str], object]] = []


def _what_draws(module: str, frame: FrameType | None) -> str:
    """Empty while a module is imported, which a forked run skips."""
    while frame is not None and not user_code.is_user_file(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>":
            return ""
        frame = frame.f_back
    if module in ("multiprocessing.connection", "tempfile"):  # For a handshake or a name.
        return ""
    return "a generator that takes its seed from the operating system"


class Entropy:
    def __init__(self, root: str, uses: Uses | None = None) -> None:
        self._uses = uses if uses and uses.cause == "rng" else None
        self._root = self._first_root = root
        self._draws: collections.Counter[str] = collections.Counter()

    def _derive(self, purpose: str, size: int, level: int) -> bytes:
        self._draws[purpose] += 1
        return hashlib.shake_128(f"{self._root}/{purpose}/{self._draws[purpose]}{'+' * level}".encode()).digest(size)

    def _name(self, purpose: str, size: int) -> bytes:
        """The same under every seed: a library's UUID names something, as those in Matplotlib's SVG do."""
        self._draws[purpose] += 1
        lineage = self._root.partition("/")[2]
        return hashlib.shake_128(f"{lineage}/{purpose}/{self._draws[purpose]}".encode()).digest(size)

    def number(self, generator: str) -> int:
        """The seed of one of the global generators."""
        level = self._uses.level_at(GLOBAL_GENERATORS[generator][0]) if self._uses else 0
        return int.from_bytes(self._derive(generator, 4, level), "little")

    def urandom(self, size: int) -> bytes:
        # A stream for each calling module: some draw as they are imported, which a forked run has skipped.
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_globals.get("__name__") in _MIDDLEMEN:
            frame = frame.f_back
        module = str(frame and frame.f_globals.get("__name__"))
        if frame and frame.f_back and module == "uuid" and not user_code.is_user_file(frame.f_back.f_code.co_filename):
            return self._name(f"uuid for {frame.f_back.f_globals.get('__name__')}", size)
        what = _what_draws(module, frame) if self._uses else ""
        return self._derive(f"module {module}", size, self._uses.use_here(what) if self._uses and what else 0)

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


def pin(seed: int, uses: Uses | None, worker: str = "", restartable: bool = False) -> None:
    entropy = Entropy(f"{seed}{worker}", uses)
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
