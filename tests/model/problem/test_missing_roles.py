"""A column that was chosen for something, and is not in the table."""

import pytest

from tests.making import mixed_frame, problem_of
from workbench.runtime.errors import UserError


@pytest.mark.parametrize("role", ["weight", "exposure", "group", "time"])
def test_its_role_is_named(role):
    with pytest.raises(UserError, match=f"no column 'gone', which is chosen as the {role}"):
        problem_of(mixed_frame(classes=0), **{role: "gone"})
