"""The calls of one operator in one dtype. Every process that lists them gets the same list."""
from __future__ import annotations

import functools
import zlib
from typing import NamedTuple

from . import CannotHunt, describe, edges, isolation, seeds
from .calls import Call, Mode, Operator

_LEAST_LISTING_SECONDS = 60.0


class Place(NamedTuple):
    """Of a call in its cell."""
    variation: int
    mode: Mode


class Cell:
    def __init__(self, operator: Operator, dtype: str, seed: int, adds_edges: bool, timeout: float) -> None:
        self.operator = operator
        # Why samples are missing, or nothing.
        self.problem = ""
        seed = zlib.crc32(f"{seed}/{operator.name}/{dtype}".encode())
        isolation.limit(max(timeout, _LEAST_LISTING_SECONDS))
        seeds.restart_all(seed)
        samples: list[Call] = []
        try:
            for sample in operator.samples(dtype):
                samples.append(sample)
        except CannotHunt:
            raise
        except Exception as error:
            self.problem = f"making its samples raised {describe(error)}"
        self.variations = [edges.Variation("", functools.partial(_itself, sample)) for sample in samples]
        if adds_edges and not operator.trusts_arguments:
            self.variations += edges.edge_cases(operator, dtype, samples, seed)
        isolation.limit(0)

    def call_at(self, place: Place) -> Call:
        """Without its `out=`."""
        return self.variations[place.variation].build().changed(mode=place.mode)


def _itself(call: Call) -> Call:
    return call
