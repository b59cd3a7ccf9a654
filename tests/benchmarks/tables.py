"""Timing, and results as Markdown."""

import time


def timed(work, repeats=1):
    """The shortest time, and the last result."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def _shown(cell):
    if isinstance(cell, str):
        return cell
    if abs(cell) >= 100:
        return f"{cell:,.0f}"
    if abs(cell) >= 10:
        return f"{cell:.1f}"
    return f"{cell:.3f}"


def print_table(titles, rows):
    rule = ["---"] * len(titles)
    for cells in (titles, rule, *rows):
        print("| " + " | ".join(map(_shown, cells)) + " |")
    print(flush=True)
