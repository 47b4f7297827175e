"""Sparse CSR tensors of three shapes, two value types and two index types, whole and by parts.

Each has ten stored values. The tallest has more than 1,000 row indices, so its print hides most of them.
"""
import torch
from tensorsleuth import probe

COLUMNS = 10
STORED = 10


def matrix(rows: int, value_type: torch.dtype, index_type: torch.dtype) -> torch.Tensor:
    """One value in each of ten evenly spaced rows."""
    step = rows // STORED
    row_ends = torch.tensor([(row + step - 1) // step for row in range(rows + 1)], dtype=index_type)
    columns = torch.tensor([(3 * entry + 1) % COLUMNS for entry in range(STORED)], dtype=index_type)
    values = torch.tensor([(-1) ** entry * (entry + 1) / 7 for entry in range(STORED)], dtype=value_type)
    return torch.sparse_csr_tensor(row_ends, columns, values, (rows, COLUMNS), dtype=value_type)


def main() -> None:
    for rows in (10, 100, 1000):
        for value_type in ("float32", "float64"):
            for index_type in ("int32", "int64"):
                whole = matrix(rows, getattr(torch, value_type), getattr(torch, index_type))
                name = f"{rows}x{COLUMNS} {value_type} {index_type}"
                probe(f"{name} / whole", whole)
                probe(f"{name} / crow_indices", whole.crow_indices())
                probe(f"{name} / col_indices", whole.col_indices())
                probe(f"{name} / values", whole.values())


main()
