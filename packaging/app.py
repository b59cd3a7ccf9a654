"""The stand-alone app's entry point."""

import os
import runpy
import sys
from pathlib import Path

BUNDLE = Path(getattr(sys, "_MEIPASS", "."))

if sys.argv[1:2] == ["--check-export"]:  # see workbench/model/export/verification.py
    runpy.run_path(str(BUNDLE / "workbench" / "resources" / "check_export.py"))
else:
    for stream in ("stdout", "stderr"):  # a windowed program on Windows has none
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w"))  # noqa: SIM115
    from workbench.cli.main import main

    sys.exit(main())
