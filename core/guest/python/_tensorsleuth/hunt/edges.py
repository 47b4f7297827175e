"""Turns samples into the edge cases in which memory bugs live. The operator refuses those that are invalid."""
from __future__ import annotations

import functools
import itertools
import math
import random
from typing import Callable, Iterator, NamedTuple

import torch

from . import resizing
from .calls import Call, Mode, Operator
from .operands import Layout, Operand

# For each operator and dtype. Another dtype or seed draws others.
_CASES_OF_A_KIND = 24
_MOST_ELEMENTS = 1 << 14
_VECTOR_BYTES = 64
_GAPPED = (Layout.GAPS, Layout.PADDED)


class Variation(NamedTuple):
    # In words. Empty for a sample as it is.
    edge: str
    build: Callable[[], Call]
    # If set, only this mode differs from the sample.
    only: Mode | None = None
    # Variations with a higher rank are less likely to be drawn.
    rank: int = 1
    # The size to which some axes grow, or 0.
    grows_to: int = 0


def _all_laid_out(call: Call, layout: Layout) -> Call:
    return call.map_operands(lambda operand: operand.laid_out(layout))


def _fits(operand: Operand, layout: Layout) -> bool:
    least_axes = {Layout.CHANNELS_LAST: 3, Layout.TRANSPOSED: 2, Layout.PADDED: 2}.get(layout, 1)
    return operand.is_dense and len(operand.shape) >= least_axes


class _Edges:
    def __init__(self, operator: Operator, dtype: str, draw: random.Random) -> None:
        self._operator = operator
        self._draw = draw
        lanes = _VECTOR_BYTES // torch.empty(0, dtype=getattr(torch, dtype)).element_size()
        self._off_widths = [width + step for width in (lanes // 2, lanes, 2 * lanes) for step in (-1, 1)]
        self._layouts = [layout for layout in (Layout.TRANSPOSED, *_GAPPED, Layout.EXPANDED)
                         if not (operator.addresses_storage and layout in _GAPPED)]

    def kinds(self) -> list[Callable[[Call], Iterator[Variation]]]:
        zero, one, off_width = (functools.partial(self._resized, edge, sizes) for edge, sizes in (
            ("a dimension of zero", [0]), ("a dimension of one", [1]),
            ("a size just off a vector width", self._off_widths)))

        def in_layout(call: Call) -> Iterator[Variation]:
            for variation in self._draw.choice((zero, one, off_width))(call):
                layout = self._draw.choice((*self._layouts, Layout.CHANNELS_LAST, Layout.CHANNELS_LAST))
                if any(_fits(operand, layout) for operand in call.operands()):
                    yield _then(variation, f"{layout.value} inputs", functools.partial(_all_laid_out, layout=layout))

        def at_beta_zero(call: Call) -> Iterator[Variation]:
            if self._operator.ignores_input_at_beta_zero or "beta" in call.keywords:
                for variation in itertools.chain([Variation("", lambda: call)], zero(call), off_width(call)):
                    yield _then(variation, "beta=0", self._with_beta_zero)

        return [self._outs, self._gradients, functools.partial(self._laid_out, self._layouts),
                functools.partial(self._laid_out, [Layout.CHANNELS_LAST]), at_beta_zero, self._indices, one, zero,
                off_width, in_layout]

    def _resized(self, edge: str, sizes: list[int], call: Call) -> Iterator[Variation]:
        for group, size in itertools.product(resizing.axis_groups(call), sizes):
            if size < group.size or (size > group.size and max(
                    map(math.prod, resizing.shapes_after(call, group, size))) <= _MOST_ELEMENTS):
                yield Variation(edge if group.rank == 1 else f"{edge} (in some places only)",
                                functools.partial(resizing.resized, call, group, size), rank=group.rank,
                                grows_to=size if size > group.size else 0)

    def _laid_out(self, layouts: list[Layout], call: Call) -> Iterator[Variation]:
        for layout in layouts:
            fitting = [operand for operand in call.operands() if _fits(operand, layout)]
            if len(fitting) > 1:
                yield Variation(f"{layout.value} inputs", functools.partial(_all_laid_out, call, layout))
            for operand in fitting:
                yield Variation(f"one {layout.value} input",
                                _changing(call, operand, functools.partial(Operand.laid_out, layout=layout)))

    def _indices(self, call: Call) -> Iterator[Variation]:
        for operand in filter(resizing.may_be_indices, call.operands()):
            # Indices from 0 to n - 1 become those from -1 to -n, whatever n is.
            yield Variation("negative indices", _changing(call, operand, lambda old: old.holding(-1 - old.values)))
            if math.prod(operand.shape) > 1:
                yield Variation("repeated indices", _changing(
                    call, operand, lambda old: old.holding(old.values.max().expand(old.shape))))

    def _with_beta_zero(self, call: Call) -> Call:
        call = call.changed(keywords={**call.keywords, "beta": 0})
        if not self._operator.ignores_input_at_beta_zero or not call.operands()[0].is_dense:
            return call
        return call.changed(arguments=(call.operands()[0].unwritten(), *call.arguments[1:]))

    def _outs(self, call: Call) -> Iterator[Variation]:
        for layout in (None, Layout.TRANSPOSED, Layout.CHANNELS_LAST, *_GAPPED) if self._operator.takes_out else ():
            if layout is None or any(_fits(operand, layout) for operand in call.operands()) or not call.operands():
                yield Variation(f"{layout.value} `out`" if layout else "an `out` to resize",
                                functools.partial(call.changed, result_layout=layout), Mode.OUT)

    def _gradients(self, call: Call) -> Iterator[Variation]:
        if any(operand.is_differentiable for operand in call.operands()):
            for layout in (Layout.EXPANDED, Layout.GAPS):
                yield Variation(f"{layout.value} gradients", functools.partial(call.changed, result_layout=layout),
                                Mode.BACKWARD)


def _changing(call: Call, operand: Operand, change: Callable[[Operand], Operand]) -> Callable[[], Call]:
    return lambda: call.replacing(operand, change(operand))


def _then(variation: Variation, edge: str, change: Callable[[Call], Call]) -> Variation:
    return variation._replace(edge=" and ".join(filter(None, (variation.edge, edge))),
                              build=lambda: change(variation.build()))


def edge_cases(operator: Operator, dtype: str, samples: list[Call], seed: int) -> list[Variation]:
    """Of each kind, from as many different samples as there are.

    Those most likely to be valid come first, since the first call of an origin becomes its script.
    """
    samples = [call.changed(keywords={**call.keywords, "unsafe": False}) if call.keywords.get("unsafe") is True
               else call for call in samples]
    # A few samples have millions of elements, which would take minutes and show nothing more.
    samples = [call for call in samples
               if all(math.prod(operand.shape) <= _MOST_ELEMENTS for operand in call.operands())] or samples
    draw = random.Random(seed)
    drawn: list[Variation] = []
    for kind in _Edges(operator, dtype, draw).kinds():
        pools = (sorted(kind(call), key=lambda variation: draw.random() * variation.rank)
                 for call in draw.sample(samples, len(samples)))
        in_turns = itertools.zip_longest(*itertools.islice(filter(None, pools), _CASES_OF_A_KIND))
        drawn += itertools.islice(filter(None, itertools.chain.from_iterable(in_turns)), _CASES_OF_A_KIND)
    return sorted(drawn, key=lambda variation: (variation.rank > 1, variation.grows_to))
