"""Every dtype that this torch has, at magnitudes from 1e-15 to 1e15: see what each printer makes of them.

The dtype is really applied. So integers wrap or become 0, and small floats overflow or underflow.
"""
import warnings

import torch
from tensorsleuth import probe

DTYPES = [
    "int64", "int32", "int16", "int8", "uint64", "uint32", "uint16", "uint8", "bool",
    "float64", "float32", "float16", "bfloat16", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz",
    "complex128", "complex64", "complex32",
]


def sample(dtype: torch.dtype, power: int) -> torch.Tensor:
    size = 10.0 ** power
    # From 1 up, the first element needs its last digit.
    row = torch.tensor([[size + (power >= 0), -2 * size, size / 3]], dtype=torch.float64)
    if dtype.is_complex:
        return torch.complex(row, 4 * row.flip(1)).to(dtype)
    # Through int64, because a float that is out of an integer type's range has no defined conversion.
    return (row if dtype.is_floating_point or dtype == torch.bool else row.to(torch.int64)).to(dtype)


def main() -> None:
    warnings.simplefilter("ignore")
    for name in DTYPES:
        for power in range(-15, 16, 5):
            try:
                probe(f"{name} / {10.0 ** power:.0e}", sample(getattr(torch, name), power))
            except (AttributeError, RuntimeError):
                print(f"This torch cannot make a tensor of {name}.")
                break


main()
