"""An export's `read_csv` says how the training file was laid out when it refuses another."""

import pytest

from workbench.runtime.errors import UserError
from workbench.runtime.reading.csv_files import read_like_training
from workbench.runtime.reading.file_layout import FileLayout

COMMAS = FileLayout(encoding="utf-8", separator=",", decimal=".", skip_lines=0, has_header=True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a;b;c\n1;2;3\n", "separated by semicolons, but .* by commas"),
        (b"a;b;c\n1;2,5;3\n4,5;5,5;6\n", "separated by semicolons, but .* by commas"),
        (b"a,b\n1,2\n3,4,5\n", "separated by commas.*line 3"),
        ("a,b\ncafé,2\n".encode("cp1252"), "not utf-8 text"),
    ],
)
def test_a_file_of_another_layout_is_refused(tmp_path, content, message):
    path = tmp_path / "new.csv"
    path.write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_like_training(path, COMMAS, n_needed=2)


def test_a_lone_column_may_have_a_separator_in_its_name(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("in|out\n1\n2\n")
    frame, _ = read_like_training(path, COMMAS, n_needed=1)
    assert list(frame.columns) == ["in|out"]
