"""The `workbench` command."""

from __future__ import annotations

import gc
import os
import sys
import time
import warnings
from collections.abc import Sequence

from workbench.cli.arguments import COMMANDS, parse_command, window_parser
from workbench.cli.console import print_message
from workbench.runtime.errors import UserError

EXIT_MISTAKE = 2  # as argparse has it
EXIT_INTERRUPTED = 130  # as shells have it
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    _prepare_process()
    try:
        if arguments and arguments[0] in (*COMMANDS, "-h", "--help"):
            _run_command(arguments)
            return 0
        return _open_window(arguments)
    except UserError as error:
        print_message(str(error))
        return EXIT_MISTAKE
    except MemoryError:
        print_message("There is not enough memory. Use fewer rows or columns, or a smaller design.")
        return EXIT_MISTAKE
    except KeyboardInterrupt:
        print_message("Stopped.")
        os._exit(EXIT_INTERRUPTED)  # a foreign fit on another thread cannot be interrupted


def _prepare_process() -> None:
    # The engine's pool supplies the threads. This must precede numpy's import to take effect.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("MKL_NUM_THREADS", "1")
    # Users cannot act on a solver's iteration limit. The warning is matched by its text, since
    # naming its class would import scikit-learn.
    warnings.filterwarnings(
        "ignore", message=".*(converge|terminated early)", category=UserWarning, module="sklearn"
    )
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _run_command(arguments: list[str]) -> None:
    parsed = parse_command(arguments)
    parsed.started = time.monotonic()  # a time budget includes the imports and the reading
    parsed.to_pdf = _to_pdf
    gc.disable()  # importing makes many objects, and next to no garbage
    try:
        from workbench.cli import commands  # slow, so --help and a slip do not wait for it
    finally:
        gc.enable()

    run = getattr(commands, parsed.command)
    run(parsed)


def _to_pdf(page: str) -> bytes:
    try:
        from workbench.ui.app import pdf_without_window
    except ImportError as error:  # as on a server without Qt's system libraries
        raise UserError(f"A PDF needs Qt, which did not load: {error}. Write .html.") from None
    return pdf_without_window(page)


def _open_window(arguments: list[str]) -> int:
    file = window_parser().parse_args(arguments).file
    if file and not os.path.exists(file):
        raise UserError(
            f"There is no file or command '{file}'. The commands are {', '.join(COMMANDS)}."
        )
    has_display = any(os.environ.get(variable) for variable in DISPLAY_VARIABLES)
    if sys.platform == "linux" and not has_display:
        raise UserError(
            "There is no display to open the window on. "
            "'workbench --help' lists what works without one."
        )
    from workbench.ui.app import open_window  # the commands need no Qt

    return open_window(file)
