from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def scripts_on_the_path(monkeypatch):
    """The folder cannot be imported as a package, since a library is named `packaging` too."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
