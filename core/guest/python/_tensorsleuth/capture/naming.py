"""Gives each capture its name, its title for people, and its process's rank."""
from __future__ import annotations

import collections
import os
import re
import sys

from .walk import Found

# An expression of this form is never an array, so it can share its name with none.
_CONVERSION = re.compile(r".*\.(item|tolist)\(\)|(float|int)\([^()]*(\([^()]*\)[^()]*)*\)")
# What only holds the values, so that their own keys say more.
_NAMELESS = re.compile(r"\{|\w+ at line \d+$")
_LONGEST_TITLED_EXPRESSION = 40


def stem_of(found: Found) -> str:
    """Numbers have names of their own, so that `print("loss", loss.item())` leaves `loss` to the tensor."""
    return found.path + " (number)" if found.kind == "number" and not _CONVERSION.fullmatch(found.path) else found.path


def _ordinal(number: int) -> str:
    endings = {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{'th' if number % 100 in (11, 12, 13) else endings.get(number % 10, 'th')}"


class Names:
    def __init__(self) -> None:
        self.uses: collections.Counter[str] = collections.Counter()
        self._rank: int | None = None

    def next(self, stem: str) -> str:
        self.uses[stem] += 1
        return self.last(stem)

    def last(self, stem: str) -> str:
        return stem if self.uses[stem] == 1 else f"{stem}#{self.uses[stem]}"

    def title(self, expression: str, found: Found) -> str:
        """Of the latest capture of `found`, which is part of what `expression` gave."""
        title, part = found.path, found.path[len(expression):]
        if found.column is not None and found.column.label and part == f"[{found.column.label}]":
            title = f"column {found.column.label} of {expression}"
        elif found.column is not None and part == ".values":
            title = expression
        elif part and (_NAMELESS.match(expression) or len(expression) > _LONGEST_TITLED_EXPRESSION):
            title = re.sub(r"\['([^']*)'\]", r".\1", part).lstrip(".")
        time = self.uses[stem_of(found)]
        return title if time <= 1 else f"{title}, {_ordinal(time)} time"

    def rank(self) -> int | None:
        """It outlasts the process group."""
        distributed = sys.modules.get("torch.distributed")
        if distributed is not None and getattr(distributed, "is_initialized", bool)():
            self._rank = distributed.get_rank()
        elif self._rank is None and os.environ.get("RANK", "").isdecimal():
            self._rank = int(os.environ["RANK"][:9])
        return self._rank
