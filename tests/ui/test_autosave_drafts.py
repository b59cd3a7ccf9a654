import os

import pytest

from workbench.controller.storage import home


@pytest.fixture
def abandoned_draft(own_home):
    draft = home() / ".recovery-89abcdef.ewb.workbench-00000000-0123abcd.part"
    draft.write_bytes(b"half a project")
    os.utime(draft, (0, 0))
    return draft


def test_opening_the_window_removes_a_killed_autosaves_draft(abandoned_draft, window):
    assert not abandoned_draft.exists()
