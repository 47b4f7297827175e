"""What `check-tests` asks of a suite's run. It travels among pytest's arguments, so that a saved case repeats it."""
from __future__ import annotations

from typing import NamedTuple, Sequence

_PREFIX = "--sleuth-"


class SuiteOptions(NamedTuple):
    """core/engine/suite/suite_request.cpp writes these."""
    # What is kept of the values that assertions are handed: nothing, a "digest" for each test, or each one "whole".
    asserted: str
    # Names of tests or of their files. Without any, all run.
    only: frozenset[str]
    without: frozenset[str]
    # Of so many shares of the tests, this one runs.
    share: int
    shares: int
    # 0 is no limit.
    test_seconds: float
    # The `pytest` script does not search the working directory, as `python -m pytest` does.
    searches_cwd: bool
    for_pytest: list[str]


def parse(arguments: Sequence[str]) -> SuiteOptions:
    count = next((place for place, word in enumerate(arguments) if not word.startswith(_PREFIX)), len(arguments))
    pairs = [word[len(_PREFIX):].partition("=")[::2] for word in arguments[:count]]
    given = dict(pairs)
    share, _, shares = given.get("share", "0/1").partition("/")
    only, without = (frozenset(value for key, value in pairs if key == wanted) for wanted in ("only", "without"))
    return SuiteOptions(given.get("asserted", ""), only, without, int(share), int(shares),
                        float(given.get("test-seconds", 0)), "no-cwd" not in given, list(arguments[count:]))
