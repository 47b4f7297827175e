"""A hunter: a child of the fork server that tries operators under the memory factors.

It reads orders from the FIFO `orders` and answers each on the FIFO `answers`, as lines of JSON.
The other modules here import torch, and this one must be able to say that they cannot.
"""
from __future__ import annotations

import json
import os
from typing import NoReturn

from ..process import native


class CannotHunt(Exception):
    """The message names the cause, for the user."""


def serve(workspace: str, folder: str) -> NoReturn:
    try:
        with open(os.path.join(folder, "orders")) as orders, open(os.path.join(folder, "answers"), "w", 1) as answers:
            try:
                native.start(folder)
                from .hunter import Hunter

                hunter = Hunter(workspace, **json.loads(orders.readline()))
                for line in orders:
                    order = json.loads(line)
                    print(json.dumps(getattr(hunter, order.pop("verb"))(**order)), file=answers)
            except BaseException as error:
                message = str(error) if isinstance(error, CannotHunt) else f"the hunter failed: {describe(error)}"
                print(json.dumps({"error": message}), file=answers)
    finally:
        os._exit(0)


def describe(error: BaseException) -> str:
    text = str(error).strip().partition("\n")[0][:300].encode(errors="replace").decode()
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
