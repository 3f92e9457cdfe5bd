"""The errors that this package raises on bad input, and their messages."""

import os
from collections.abc import Sequence

_NAMES_SHOWN = 12


class TaggerError(ValueError):
    """Bad input. The message is one line: the place, the cause and the cure."""


class ModelFileError(TaggerError):
    """A model file that is missing, damaged, foreign or too new."""


def message_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{os.fsdecode(error.filename)}: {error.strerror}"
    return getattr(error, "strerror", None) or str(error)


def raise_all(problems: Sequence[str]) -> None:
    """One error that names every file that failed."""
    if len(problems) > 1:
        raise TaggerError("\n  ".join([f"{len(problems)} files were left out:", *problems]))
    if problems:
        raise TaggerError(problems[0])


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
