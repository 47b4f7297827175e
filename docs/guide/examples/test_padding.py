from __future__ import annotations

import numpy as np


def pad(values: list[float], length: int) -> np.ndarray:
    padded = np.empty(length)
    padded[:len(values)] = values
    return padded


def test_keeps_the_values() -> None:
    np.testing.assert_equal(pad([1, 2], 4)[:2], [1, 2])


def test_keeps_the_sum() -> None:
    np.testing.assert_allclose(pad([1, 2], 4).sum(), 3)
