"""A real X server and a real mouse, for what the offscreen platform cannot do."""

import os
import subprocess
import time
from contextlib import contextmanager


@contextmanager
def virtual_screen(size="1366x768"):
    """The environment for programs that should open on it."""
    read, write = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write),
        "-screen",
        "0",
        f"{size}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
        os.close(write)
        with os.fdopen(read) as told:
            display = told.readline().strip()
        try:
            yield os.environ | {"DISPLAY": f":{display}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


class Hands:
    def __init__(self, environment):
        self.environment = environment

    def do(self, *words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=self.environment, capture_output=True, text=True
        ).stdout

    def focus(self, title, seconds=120):
        deadline = time.monotonic() + seconds
        while not (found := self.do("search", "--onlyvisible", "--name", title).split()):
            assert time.monotonic() < deadline, f"no window called {title} appeared"
            time.sleep(0.1)
        self.do("windowfocus", "--sync", found[-1], "sleep", 0.3)

    def click(self, spot):
        self.do("mousemove", *spot, "sleep", 0.1, "click", 1)

    def drag(self, start, end):
        self.do("mousemove", *start, "sleep", 0.2, "mousedown", 1)
        for share in (0.05, 0.1, 0.3, 0.9, 0.99, 1):
            self.do(
                "sleep",
                0.15,
                "mousemove",
                *(round(a + (b - a) * share) for a, b in zip(start, end, strict=True)),
            )
        self.do("sleep", 0.3, "mouseup", 1)
