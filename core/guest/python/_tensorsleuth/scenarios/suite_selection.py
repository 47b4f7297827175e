"""A pytest plugin that runs a part of a suite. The arguments stay as they were, since the tests' names follow them."""
from __future__ import annotations

import hashlib
from typing import Any

from .suite_options import SuiteOptions

# Of pytest_tensorsleuth.
_LEFT_OUT_MARKER = "tensorsleuth_skip"


def _lineage(name: str) -> list[str]:
    """Its file, its classes, its function without parameters, and itself."""
    file, *inner = name.split("::")
    steps = "::".join(inner).partition("[")[0].split("::") if inner else []
    return [*("::".join([file, *steps[:count]]) for count in range(len(steps) + 1)), name]


class Selection:
    def __init__(self, pytest: Any, options: SuiteOptions) -> None:
        self._pytest = pytest
        self._options = options
        self._on_the_way = {step for name in options.only for step in _lineage(name)}

    def _is_named(self, name: str) -> bool:
        return not self._options.only or not self._options.only.isdisjoint(_lineage(name))

    def _may_hold_one(self, name: str) -> bool:
        return name in self._on_the_way or self._is_named(name)

    def _is_in_share(self, name: str) -> bool:
        number = int.from_bytes(hashlib.blake2b(name.encode(errors="replace"), digest_size=8).digest(), "little")
        return number % self._options.shares == self._options.share

    def pytest_make_collect_report(self, collector: Any) -> Any:
        """Importing every file would take longer than the few tests do."""
        is_package = isinstance(collector, self._pytest.Package)  # Before pytest 8, that is a kind of file.
        if not isinstance(collector, self._pytest.File) or is_package or self._may_hold_one(collector.nodeid):
            return None
        report = getattr(self._pytest, "CollectReport", None)  # From pytest 7 on.
        return report and report(collector.nodeid, "passed", None, [])

    def pytest_pycollect_makeitem(self, collector: Any, name: str) -> list[object] | None:
        return None if self._may_hold_one(f"{collector.nodeid}::{name}") else []

    def _is_chosen(self, item: Any) -> bool:
        is_left_out = item.nodeid in self._options.without or item.get_closest_marker(_LEFT_OUT_MARKER)
        return not is_left_out and self._is_named(item.nodeid) and self._is_in_share(item.nodeid)

    def pytest_collection_finish(self, session: Any) -> None:
        session.items[:] = filter(self._is_chosen, session.items)
