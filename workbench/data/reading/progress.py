"""Reporting how far reading has come."""

from __future__ import annotations

from collections.abc import Callable

Progress = Callable[[float], None]  # takes the share that is done, and may raise to cancel


def no_progress(_share: float) -> None:
    pass


def stage(progress: Progress, *, start: float = 0.0, end: float = 1.0) -> Progress:
    """For a stage that counts from 0 to 1, but is only that part of the whole."""
    return lambda share: progress(start + (end - start) * share)
