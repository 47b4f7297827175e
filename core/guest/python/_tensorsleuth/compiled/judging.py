"""Tells whether compiled results are further from the exact ones than eager's own rounding takes it."""
from __future__ import annotations

import contextlib
import math
import sys
from typing import Any, Callable, Dict, NamedTuple

from ..wire import events
from . import precision

# Tensors by what they are, as in "the gradient of `x`".
Results = Dict[str, Any]

# How many times eager's largest error is allowed: plain, and shaken.
_MARGIN, _SHAKEN_MARGIN = 4, 2
# Eager sums pairwise and a kernel may sum in a row, which leaves far more error where terms cancel. So this margin
# holds as long as the error is a small share of the typical value, or eager's result is itself nothing but rounding,
# as the gradient of a bias before a normalization is.
_MARGIN_FOR_SUMS, _SMALL_SHARE = 1024, 1e-3


class Eager(NamedTuple):
    """The other ways to compute some eager results. Each may raise."""
    widened: Callable[[precision.Widening], Results]
    within: Callable[[Any], Results]


class Wrong(NamedTuple):
    name: str
    # A predicate to that name.
    how: str
    # 0 where the elements cannot be paired.
    distance: float = 0


def _last_digits(dtype: Any) -> float:
    """The relative error that is rounding whatever eager's happens to be."""
    if not (dtype.is_floating_point or dtype.is_complex):
        return 0
    epsilon = float(sys.modules["torch"].finfo(dtype).eps)
    return 2 * epsilon if epsilon > 1e-4 else 256 * epsilon


def _as_numbers(tensor: Any) -> Any:
    torch = sys.modules["torch"]
    return tensor.detach().to(torch.complex128 if tensor.is_complex() else torch.float64).reshape(-1)


def _excess(tensor: Any, reference: Any, share: float) -> Any:
    """For each element, by how much it is further from the reference than that share of the reference's size."""
    ours, theirs = _as_numbers(tensor), _as_numbers(reference)
    sizes = theirs.abs().nan_to_num(0, 0)
    allowed = share * (sizes + precision.typical_of(sizes))
    excess = ((ours - theirs).abs() - allowed).nan_to_num(math.inf, math.inf).clamp(min=0)
    return excess.masked_fill((ours == theirs) | (ours.isnan() & theirs.isnan()), 0)


def _largest_finite(excess: Any) -> float:
    return float(excess.nan_to_num(0, 0).max())


class _Suspect:
    """One result that differs from eager's by more than the last digits."""

    def __init__(self, name: str, compiled: Any, eager: Any) -> None:
        self.name, self._compiled, self._eager = name, compiled, eager
        self._share = _last_digits(eager.dtype)
        self._exact = eager
        self._bad = _excess(compiled, eager, self._share) > 0

    def is_cleared(self) -> bool:
        return not self._bad.any()

    def hold_against(self, exact: Any | None) -> bool:
        """Returns whether some element differed where the exact one is NaN, though eager's is not."""
        if exact is not None and exact.shape != self._eager.shape:
            exact = None
        if self._share and (exact is None or exact.dtype == self._eager.dtype):
            # There is nothing more exact, so half of the digits must do.
            self._share = math.sqrt(sys.modules["torch"].finfo(self._eager.dtype).eps)
        if exact is None:
            self._bad &= _excess(self._compiled, self._eager, self._share) > 0
            return False
        self._exact = exact
        unknown = _as_numbers(exact).isnan() & ~_as_numbers(self._eager).isnan() & self._bad
        self._bad &= ~unknown
        self.allow_for(self._eager, _MARGIN)
        sizes = _as_numbers(exact).abs().nan_to_num(0, 0)
        typical = float(precision.typical_of(sizes))
        error = _largest_finite(_excess(self._eager, exact, 0) * (sizes <= typical / _SMALL_SHARE))
        most = math.inf if error > 100 * float(sizes.max()) else _SMALL_SHARE * typical
        allowed = min(_MARGIN_FOR_SUMS * error, most) if self._share else 0
        self._bad &= _excess(self._compiled, exact, self._share) > allowed
        return bool(unknown.any())

    def allow_for(self, other: Any | None, margin: float) -> None:
        """`other` is a result that differs from the exact one by rounding alone."""
        if other is None or other.shape != self._exact.shape:
            return
        error = _excess(other, self._exact, self._share)
        self._bad &= ~error.isinf()
        ours = _excess(self._compiled, self._exact, self._share)
        # The compiled code may cross a threshold at another element than `other` did, but not at many more.
        is_comparable = ours[self._bad].norm() <= 2 * margin * error.nan_to_num(0, 0).norm()
        self._bad &= ours > margin * (_largest_finite(error) if is_comparable else error)

    def wrong(self) -> Wrong:
        first = int(self._bad.nonzero()[0])
        distances = (_as_numbers(self._compiled) - _as_numbers(self._eager)).abs().nan_to_num(math.inf, math.inf)
        compiled, eager = (each.detach().reshape(-1)[first].item() for each in (self._compiled, self._eager))
        values = "{:.6g} where eager has {:.6g}" if self._share else "{} where eager has {}"
        return Wrong(self.name, f"is wrong in {int(self._bad.sum())} of {len(self._bad)} elements, as in "
                                + values.format(compiled, eager), float(distances[self._bad].max()))


def _attempt(compute: Callable[[Any], Results], how: Any) -> Results:
    with contextlib.suppress(Exception):  # An operator may lack float64, or refuse a shaken value.
        return compute(how)
    return {}


def _kind_of(tensor: Any) -> str:
    return f"{str(tensor.dtype).rpartition('.')[2]} {list(tensor.shape)}" if tensor is not None else "missing"


def judge(compiled: Results, eager: Results, again: Eager | None, seen: Callable[[events.Sighting], None]
          ) -> Wrong | None:
    """The first result that is wrong. `seen` is told the harmless reasons for which others differ."""
    suspects = []
    for name, theirs in eager.items():
        ours = compiled.get(name)
        if _kind_of(ours) != _kind_of(theirs):
            return Wrong(name, f"is {_kind_of(ours)} where eager's is {_kind_of(theirs)}")
        if not theirs.equal(ours) and _excess(ours, theirs, 0).any():
            seen("rounding")
            suspects.append(_Suspect(name, ours, theirs))
    suspects = [each for each in suspects if not each.is_cleared()]
    if not suspects:
        return None
    widening = precision.Widening()
    exact = _attempt(again.widened, widening) if again else {}
    if sum(each.hold_against(exact.get(each.name)) for each in suspects) and widening.met_unwritten:
        seen("unwritten")
    for times in precision.SHAKES if exact else ():
        suspects = [each for each in suspects if not each.is_cleared()]
        shaken = _attempt(again.within, precision.shaking(times)) if again and suspects else {}
        for each in suspects:
            each.allow_for(shaken.get(each.name), _SHAKEN_MARGIN)
    return next((each.wrong() for each in suspects if not each.is_cleared()), None)
