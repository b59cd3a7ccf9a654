"""Small text files for the tests of reading."""

import csv
import io

from workbench.data.reading.tables import read_table
from workbench.data.table import ReadOptions


def text_of(rows, separator=",", end="\n", **more):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **more).writerows(rows)
    return text.getvalue()


def contents(table):
    return [(column.name, column.type, column.texts().tolist()) for column in table.columns]


def first_row_of(table):
    return [column.text(0) for column in table.columns]


def read(tmp_path, content, **options):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ReadOptions(**options))
