"""Serves the search for a line, for the factors that the agent varies itself: seeds, and the order of sets.

core/guest/factors/uses.h does the same for the clock and for listings.
"""
from __future__ import annotations

from typing import Callable

from ..process import native, user_code
from ..wire import events
from ..wire.conditions import Conditions


class Uses:
    def __init__(self, conditions: Conditions) -> None:
        varied = conditions["varied_uses"]
        self.cause, self._level = (varied["cause"], varied["level"]) if varied else ("", 0)
        self._first, self._last = conditions["selected_sites"] or (1, 0)
        self._reported: set[int] = set()

    def level_at(self, site: int) -> int:
        """0 where the factor stays as it is."""
        return self._level if self._first <= site <= self._last else 0

    def report(self, site: int, what: str, stack: list[events.Frame]) -> None:
        if site not in self._reported:
            self._reported.add(site)
            events.use(self.cause, site, what, stack)

    def use_here(self, what: str, site_of: Callable[[str, int], int] = user_code.site_of) -> int:
        """Reports a use at the user's running line, and returns the level for it."""
        with native.heap_paused():
            file, line = user_code.current_line()
            if not line:
                return 0
            site = site_of(file, line)
            if site not in self._reported:
                self.report(site, what, user_code.current_stack())
            return self.level_at(site)
