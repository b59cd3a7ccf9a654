import pytest

from tests.plain_lines import faults_in, faults_in_project


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("a, b = 1, 2", 1),
        ("a = 3 * (b > 0)", 1),
        ("a = 1 if b else 2 if c else 3", 1),
        ("a, b = b, a", 0),
        ("rows, columns = table.shape", 0),
    ],
)
def test_a_packed_line_is_found(line, count):
    assert len(faults_in(line)) == count


def test_no_line_of_the_project_is_packed():
    assert faults_in_project() == []
