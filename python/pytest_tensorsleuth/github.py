"""Annotations, which GitHub Actions reads from a job's output and shows beside the line."""
from __future__ import annotations

import os

# Unescaped, a name or a message could end the command and begin another.
_IN_MESSAGE = {ord(letter): f"%{ord(letter):02X}" for letter in "%\r\n"}
_IN_PROPERTY = {ord(letter): f"%{ord(letter):02X}" for letter in "%\r\n:,"}


def is_listening() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def annotation(level: str, file: str, line: int, title: str, message: str) -> str:
    checkout = os.environ.get("GITHUB_WORKSPACE") or os.getcwd()
    path = os.path.relpath(os.path.realpath(file), os.path.realpath(checkout))
    return (f"::{level} file={path.translate(_IN_PROPERTY)},line={line},title={title.translate(_IN_PROPERTY)}"
            f"::{message.translate(_IN_MESSAGE)}")
