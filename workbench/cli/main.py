"""The `workbench` command."""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Sequence

from workbench.cli.arguments import COMMANDS, command_parser, window_parser
from workbench.cli.console import print_message
from workbench.runtime.errors import UserError


def _prepare_process() -> None:
    # The engine's pool supplies the threads. This must precede numpy's import to take effect.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("MKL_NUM_THREADS", "1")
    # Users cannot act on a solver's iteration limit. Matched by text: its class would import scikit-learn.
    warnings.filterwarnings(
        "ignore", message=".*(converge|terminated early)", category=UserWarning, module="sklearn"
    )
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    _prepare_process()
    try:
        if not arguments or arguments[0] not in (*COMMANDS, "-h", "--help"):
            file = window_parser().parse_args(arguments).file
            if file and not os.path.exists(file):
                raise UserError(
                    f"There is no file or command '{file}'. The commands are {', '.join(COMMANDS)}."
                )
            if sys.platform == "linux" and not any(
                map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
            ):
                raise UserError(
                    "There is no display to open the window on. 'workbench --help' lists what works without one."
                )
            from workbench.ui.app import open_window

            return open_window(file)
        parsed = command_parser().parse_args(arguments)
        parsed.started = time.monotonic()
        from workbench.cli import commands

        getattr(commands, parsed.command)(parsed)
    except UserError as error:
        print_message(str(error))
        return 2
    except MemoryError:
        print_message("There is not enough memory. Use fewer rows or columns, or a smaller design.")
        return 2
    except KeyboardInterrupt:
        print_message("Stopped.")
        os._exit(130)  # a foreign fit on another thread cannot be interrupted
    return 0
