"""Makes the clocks that the script reads jump, so that every timing it prints gives itself away."""
from __future__ import annotations

import sys
import time
from typing import Callable

from ..process.user_code import is_user_file

_CLOCKS = ("time", "perf_counter", "monotonic", "process_time", "thread_time")
# Over an hour, with no round digit, so that they show at every precision. Both lie on one side of most deadlines.
_JUMP_SECONDS = (3725.371937, 5311.738413)


def jump_at_every_reading(size: int) -> None:
    readings = 0

    def jumping(clock: Callable[[], float], units_per_second: int) -> Callable[[], float]:
        def read() -> float:
            nonlocal readings
            now = clock()
            if not is_user_file(sys._getframe(1).f_code.co_filename):
                return now  # Libraries time their waits by it.
            readings += 1
            return type(now)(now + readings * _JUMP_SECONDS[size - 1] * units_per_second)

        return read

    for name in _CLOCKS:
        setattr(time, name, jumping(getattr(time, name), 1))
        setattr(time, name + "_ns", jumping(getattr(time, name + "_ns"), 10**9))
    if "timeit" in sys.modules:
        setattr(sys.modules["timeit"], "default_timer", time.perf_counter)
