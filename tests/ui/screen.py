"""A real X server and a real mouse, for what the offscreen platform cannot do."""

import os
import subprocess
import time
from contextlib import contextmanager

# Small steps first, so that Qt begins the drag, and last, so that the target sees it hover.
DRAG_STEPS = (0.05, 0.1, 0.3, 0.9, 0.99, 1)


@contextmanager
def virtual_screen(size="1366x768"):
    """The environment for programs that should open on it."""
    read_end, write_end = os.pipe()  # Xvfb picks a free display, and writes its number here
    command = f"Xvfb -displayfd {write_end} -screen 0 {size}x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, pass_fds=[write_end], stderr=subprocess.DEVNULL) as server:
        os.close(write_end)
        with os.fdopen(read_end) as pipe:
            display = pipe.readline().strip()
        try:
            yield os.environ | {"DISPLAY": f":{display}", "QT_QPA_PLATFORM": "xcb"}
        finally:
            server.terminate()


class Hands:
    """The mouse and the keyboard of a virtual screen. A spot is (x, y) on that screen."""

    def __init__(self, environment):
        self.environment = environment

    def do(self, *words):
        """Run xdotool, and return what it prints."""
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def windows_called(self, title):
        return self.do("search", "--onlyvisible", "--name", title).split()

    def focus(self, title, seconds=120):
        """There is no window manager to do it."""
        deadline = time.monotonic() + seconds
        while not (windows := self.windows_called(title)):
            assert time.monotonic() < deadline, f"no window called {title} appeared"
            time.sleep(0.1)
        self.do("windowfocus", "--sync", windows[-1], "sleep", 0.3)

    def click(self, spot):
        self.do("mousemove", *spot, "sleep", 0.1, "click", 1)

    def drag(self, start, end):
        self.do("mousemove", *start, "sleep", 0.2, "mousedown", 1)
        for share in DRAG_STEPS:
            x = start[0] + (end[0] - start[0]) * share
            y = start[1] + (end[1] - start[1]) * share
            self.do("sleep", 0.15, "mousemove", round(x), round(y))
        self.do("sleep", 0.3, "mouseup", 1)
