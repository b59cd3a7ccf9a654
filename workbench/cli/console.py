"""Printing that survives a closed pipe or a full disk."""

from __future__ import annotations

import os
import sys
from typing import TextIO

from workbench.runtime.errors import UserError


def print_result(text: str, end: str = "\n") -> None:
    try:
        print(text, end=end, flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has what it wants
        _discard(sys.stdout)
    except OSError as error:
        _discard(sys.stdout)
        raise UserError(
            f"The results could not be printed: {error.strerror}. "
            "Free some space where the output goes, or send it elsewhere."
        ) from None


def print_message(text: str) -> None:
    """Progress, a notice or an error. No run is given up because its log is full."""
    try:
        # With its line end in one write, or two threads could print on one line.
        print(f"{text}\n", end="", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Python would otherwise try the unwritten text again as it exits, and fail aloud."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
