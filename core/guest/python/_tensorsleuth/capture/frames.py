"""Takes pandas' frames and series apart into arrays: one for each column, and for each level of the index."""
from __future__ import annotations

import collections
import hashlib
import re
import sys
from typing import Any, Iterable, Iterator, NamedTuple

from .values import TEXT_MARK, Reader, is_array, is_instance, is_tensor

# Every cell of text has this many bytes, so that a longer text in one row changes only that element.
_CELL_BYTES = 48
_ELLIPSIS = "…".encode()
_HASH_BYTES = 8
# Putting dates or tuples into words takes seconds for a million.
_MOST_WORDED_ROWS = 100_000
_DEEPEST_CELL = 8
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Column(NamedTuple):
    frame: object
    # What leads from the frame to it, such as "['rain']".
    step: str
    # Empty for an index, and for a series without a name.
    label: str
    row_labels: Any


def is_frame(value: object) -> bool:
    return is_instance(value, "pandas", "DataFrame") or is_instance(value, "pandas", "Series")


def _words_for(value: Any, depth: int = 0) -> str:
    """All of an object's contents, which `repr` may cut short, and nothing that depends on where it lies."""
    if isinstance(value, (str, bytes, int, float)):
        return repr(getattr(value, "item")() if is_array(value) else value)
    if is_tensor(value) or (is_array(value) and value.dtype.kind != "O" and value.shape):
        described = Reader(None).describe(value)
        return f"array {tuple(value.shape)} {described and described['values']['digest']}"
    if depth < _DEEPEST_CELL:
        if is_frame(value):
            return _words_for([(column.step, array) for column, array in columns_of(value)], depth + 1)
        if isinstance(value, dict):
            return "{" + ", ".join(f"{_words_for(key, depth + 1)}: {_words_for(item, depth + 1)}"
                                   for key, item in value.items()) + "}"
        if isinstance(value, (set, frozenset)):
            return "{" + ", ".join(sorted(_words_for(item, depth + 1) for item in value)) + "}"
        if isinstance(value, (list, tuple)) or (is_array(value) and value.shape):
            items = ", ".join(_words_for(item, depth + 1) for item in value)
            return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    return _ADDRESS.sub("", str(value))


def _shortened(text: bytes) -> bytes:
    start = text[:_CELL_BYTES - len(_ELLIPSIS) - 2 * _HASH_BYTES].decode(errors="ignore").encode()
    return start + _ELLIPSIS + hashlib.blake2b(text, digest_size=_HASH_BYTES).hexdigest().encode()


def _as_text(values: Iterable[Any]) -> Any:
    numpy = sys.modules["numpy"]
    texts = ((repr(value) if type(value) is str else _words_for(value)).encode(errors="replace") for value in values)
    cells = [text if len(text) <= _CELL_BYTES else _shortened(text) for text in texts]
    return numpy.array(cells, numpy.dtype(f"S{_CELL_BYTES}", metadata=TEXT_MARK))


def _as_array(values: Any) -> Any:
    """Of a series, or an index of one level."""
    numpy = sys.modules["numpy"]
    # A dtype that allows missing values. What lies under those is no part of the column.
    plain = None if isinstance(values.dtype, numpy.dtype) else getattr(values.dtype, "numpy_dtype", None)
    if plain is not None and plain.kind in "biuf":
        return numpy.ma.MaskedArray(values.to_numpy(plain, na_value=plain.type(0)), numpy.asarray(values.isna()))
    array = numpy.asarray(values.values)
    return _as_text(array.tolist()) if array.dtype.kind in "OUT" else array


def _row_labels(index: Any) -> Any:
    numpy = sys.modules["numpy"]
    if isinstance(index.dtype, numpy.dtype) and index.dtype.kind in "iuf":
        # Not the values of a RangeIndex, which it would keep.
        is_range = is_instance(index, "pandas", "RangeIndex")
        return numpy.arange(index.start, index.stop, index.step) if is_range else index.values
    if len(index) > _MOST_WORDED_ROWS:
        return None
    return _as_text((index.astype(str) if index.dtype.kind in "mM" else index).tolist())


def columns_of(frame: Any) -> Iterator[tuple[Column, Any]]:
    index = frame.index
    rows = _row_labels(index)
    if frame.ndim == 1:
        yield Column(frame, ".values", "" if frame.name is None else _words_for(frame.name), rows), _as_array(frame)
    else:
        uses: collections.Counter[str] = collections.Counter()
        for position, label in enumerate(map(_words_for, frame.columns.tolist())):
            uses[label] += 1
            step = f"[{label}]" if uses[label] == 1 else f".iloc[:, {position}]"
            yield Column(frame, step, label, rows), _as_array(frame.iloc[:, position])
    if not is_instance(index, "pandas", "RangeIndex"):
        for level in range(index.nlevels):
            step = ".index" if index.nlevels == 1 else f".index.get_level_values({level})"
            yield Column(frame, step, "", None), _as_array(index.get_level_values(level))
