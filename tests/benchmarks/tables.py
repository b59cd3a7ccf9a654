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


def print_table(titles, rows):
    def shown(cell):
        return (
            cell
            if isinstance(cell, str)
            else f"{cell:,.0f}"
            if abs(cell) >= 100
            else f"{cell:.{1 if abs(cell) >= 10 else 3}f}"
        )

    lines = [titles, ["---"] * len(titles), *([shown(cell) for cell in row] for row in rows)]
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), end="\n\n", flush=True)
