"""Finds the line that first draws from each global generator, before the script has seeded it."""
from __future__ import annotations

import os
import random
import threading
from typing import Any, Callable

from ..pins.entropy import GLOBAL_GENERATORS
from ..pins.uses import Uses
from ..process import native
from ..process.import_hooks import when_imported
from ..wire import events

# Gives a generator's state, and whether someone has seeded it since.
_Look = Callable[[], "tuple[object, bool]"]


def _is_fresh(first: int, second: int) -> bool:
    """Takes the first words of a Mersenne twister. Seeding leaves its mark there, until the first draw."""
    return first == 0x80000000 or second == (1812433253 * (first ^ first >> 30) + 1) & 0xFFFFFFFF


def _look_at_random() -> tuple[object, bool]:
    state = random.getstate()[1]
    return state, _is_fresh(*state[:2])


class FirstDraws:
    def __init__(self, uses: Uses) -> None:
        self._uses = uses
        self._untouched: dict[str, tuple[_Look, object]] = {}
        # By thread.
        self._running: dict[int, events.Place] = {}
        self._watch("random", _look_at_random)
        when_imported("numpy.random", self._watch_numpy)
        when_imported("torch", self._watch_torch)
        os.register_at_fork(after_in_child=self._enter_child)

    def _watch(self, name: str, look: _Look) -> None:
        self._untouched[name] = look, look()[0]

    def _enter_child(self) -> None:
        self._running = {thread: at for thread, at in self._running.items() if thread == threading.get_ident()}
        self._watch("random", _look_at_random)

    def _watch_numpy(self, generators: Any) -> None:
        def look() -> tuple[object, bool]:
            state = generators.get_state()
            return (bytes(state[1]), state[2]), _is_fresh(int(state[1][0]), int(state[1][1]))

        self._watch("numpy", look)

    def _watch_torch(self, torch: Any) -> None:
        generator = torch.default_generator
        seed = generator.initial_seed()

        def look() -> tuple[object, bool]:
            state = generator.get_state()
            return native.digest(state.data_ptr(), state.numel()), generator.initial_seed() != seed

        self._watch("torch", look)

    def enter_line(self, at: events.Place) -> None:
        """Whatever has changed since the last call is the doing of the line that was running."""
        with native.heap_paused():
            lines = set(self._running.values())
            for name, (look, before) in list(self._untouched.items()):
                state, was_seeded = look()
                if state == before:
                    continue
                self._untouched.pop(name, None)
                if not was_seeded:
                    site, what = GLOBAL_GENERATORS[name]
                    self._uses.report(site, what, [("", *line, True) for line in lines] if len(lines) == 1 else [])
            self._running[threading.get_ident()] = at
            if not at[1]:
                del self._running[threading.get_ident()]
