"""The stand-alone app's first training for a new user, beside a warm start from source.

python3 packaging/build_app.py
python -m tests.benchmarks.app [TABLE]
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.tables import print_table
from tests.making import mixed_frame
from tests.ui.screen import Hands, virtual_screen

APP = Path(__file__).resolve().parents[2] / "dist" / "ensemble-workbench" / "ensemble-workbench"
ROWS = 10_000
PATIENCE_SECONDS = 180
FIRST_TEMPLATE = ("alt+d", "t", "Return")


def _press_until(hands, keys, title):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not hands.windows_called(title):
        assert time.monotonic() < deadline, f"no window called {title} appeared"
        hands.do("key", keys, "sleep", 0.1)


def _seconds_to_open_and_train(command, table, environment):
    """By keyboard, as a user would. The report's dialog opens only once there is a model."""
    hands = Hands(environment)
    launched = time.perf_counter()
    with subprocess.Popen([*command, table], env=environment) as program:
        try:
            hands.focus(table.name)
            opened = time.perf_counter()
            hands.do("key", *FIRST_TEMPLATE, "ctrl+r")
            _press_until(hands, "ctrl+shift+r", "report")
            trained = time.perf_counter()
        finally:
            program.kill()
    return [opened - launched, trained - opened, trained - launched]


def app(table=None):
    if not APP.exists():
        print("There is no app to measure. Build it with packaging/build_app.py.\n")
        return
    rows = []
    commands = {"The app, first start": [APP], "From source": [sys.executable, "-m", "workbench"]}
    for name, command in commands.items():
        with virtual_screen() as screen, TemporaryDirectory() as home:
            path = Path(table or Path(home, "rows.csv"))
            if table is None:
                mixed_frame(ROWS).to_csv(path, index=False)
            environment = {
                key: value
                for key, value in (screen | {"HOME": home}).items()
                if not key.startswith(("XDG_", "WORKBENCH_"))
            }
            rows.append([name, *_seconds_to_open_and_train(command, path, environment)])
    print_table(["Seconds", "To open the table", "To train the starter vote", "In all"], rows)


if __name__ == "__main__":
    app(*sys.argv[1:])
