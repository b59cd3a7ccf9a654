"""A Parquet file is read as the same table in CSV is."""

import datetime as dt
import gzip
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.data.typed_frame import typed_frame
from workbench.data import limits
from workbench.data.reading.newer import read_newer
from workbench.data.reading.tables import read_table
from workbench.data.table import ReadOptions
from workbench.runtime.errors import UserError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.parquet"


def contents(table):
    return {
        column.name: (column.type, column.why_ignored, column.clock, column.unit, column.digest)
        for column in table.columns
    }


@pytest.mark.parametrize(
    "options", [ReadOptions(), ReadOptions(types={"count": "category", "long id": "number"})]
)
def test_typed_columns_are_read_as_from_csv(path, options):
    frame = typed_frame()
    frame.to_parquet(path, row_group_size=25)
    frame.to_csv(path.with_suffix(".csv"), index=False)
    table = read_table(path, options)
    assert contents(table) == contents(read_table(path.with_suffix(".csv"), options))
    assert table.column("code").text(0) == frame["code"][0]
    assert table.column("zoned").text(0) == f"{frame['zoned'][0]:%Y-%m-%d %H:%M:%S}"


def test_ids_keep_every_digit_beside_a_gap(path):
    ids = [2**53 + 1, None, 2**63 - 1]
    as_decimals = [id_ and Decimal(id_) for id_ in ids]
    pq.write_table(pa.table({"whole": ids, "decimal": as_decimals, "n": [1, 2, 3]}), path)
    for column in read_table(path).columns[:2]:
        assert list(column.texts()) == ["9007199254740993", "", "9223372036854775807"]


@pytest.mark.parametrize(
    ("index", "first"),
    [
        (pd.RangeIndex(10, 13, name="id"), ("id", "10")),
        (pd.Index(["x", "y", "z"], name="id"), ("id", "x")),
        (pd.Index(["x", "y", "z"]), ("column_1", "x")),
        (pd.period_range("2024-03", periods=3, freq="M", name="month"), ("month", "2024-03-01")),
        (pd.Index([7, 2, 9]), ("n", "4")),
    ],
)
def test_an_index_comes_first_unless_it_only_numbers_the_rows(path, index, first):
    pd.DataFrame({"n": [4, 5, 6]}, index=index).to_parquet(path)
    columns = read_table(path).columns
    assert (columns[0].name, columns[0].text(0)) == first
    assert columns[-1].name == "n"


def test_columns_that_no_cell_can_hold_are_named(path):
    columns = {"tags": [[1], [2]], "photo": [b"\xff\xd8", b""], "place": [{"x": 1}, {"x": 2}]}
    pq.write_table(pa.table(columns), path)
    with pytest.raises(UserError, match="only 3 columns of lists"):
        read_table(path)
    pq.write_table(pa.table({**columns, "word": [b"a", "é".encode()], "void": [None] * 2}), path)
    table = read_table(path)
    assert list(table.by_name) == ["word", "void"]
    assert table.column("word").levels == ("a", "é")
    assert "('tags', 'photo', 'place')" in table.notices[0]


@pytest.mark.skipif(not hasattr(pa, "uuid"), reason="needs pyarrow 18")
def test_rare_types_are_read(path):
    key = uuid.UUID(int=7)
    columns = {
        "key": pa.array([key.bytes, None], pa.uuid()),
        "until": [dt.date(9999, 12, 31), dt.date(2024, 3, 5)],
        "at": [dt.time(14, 30), dt.time(8)],
        "half": np.array([0.5, 2], dtype=np.float16),
    }
    pq.write_table(pa.table(columns), path)
    assert [column.text(0) for column in read_table(path).columns] == [
        str(key),
        "9999-12-31",
        "14.5",
        "0.5",
    ]


@pytest.mark.parametrize("as_spark", [False, True])
def test_the_last_moment_of_the_calendar_is_kept(path, as_spark):
    moments = [dt.datetime(9999, 12, 31, 23, 59, 59), dt.datetime(2024, 3, 5, 12)]
    until = pa.array(moments, pa.timestamp("us", None if as_spark else "Europe/Berlin"))
    pq.write_table(pa.table({"until": until}), path, use_deprecated_int96_timestamps=as_spark)
    noon = "2024-03-05 12:00:00" if as_spark else "2024-03-05 13:00:00"
    assert list(read_table(path).columns[0].texts()) == ["9999-12-31 23:59:59", noon]


def test_an_unknown_time_zone_is_named(path):
    pq.write_table(pa.table({"at": pa.array([1, 2], pa.timestamp("ms", "Mars/Base"))}), path)
    with pytest.raises(UserError, match="'at', Mars/Base, is unknown"):
        read_table(path)


def test_numbers_are_never_in_doubt_but_can_be_gaps(path):
    pq.write_table(pa.table({"n": [1.234, -999.0, np.inf], "text": ["1,5", "2", "3"]}), path)
    table = read_table(path, ReadOptions(decimal=",", gap_words=("-999",), separator=";"))
    np.testing.assert_array_equal(table.column("n").values, [1.234, np.nan, np.nan])
    assert table.column("text").values[0] == 1.5
    assert "1 infinite number (row 3)" in table.notices[0]


def test_a_newer_file_may_be_parquet(path):
    frame = typed_frame()[["amount", "count", "day"]]
    frame.to_parquet(path)
    european = path.with_suffix(".csv")
    frame.assign(day=[f"{day:%d.%m.%Y}" for day in frame["day"]], amount=1.5).to_csv(
        european, sep=";", decimal=",", index=False
    )
    newer = read_newer(path, read_table(european), ReadOptions(separator=";", decimal=","))
    assert contents(newer) == contents(read_table(path))


def test_a_file_goes_by_its_contents_and_not_its_name(path):
    packed = path.with_suffix(".csv")
    packed.write_bytes(gzip.compress(pd.DataFrame({"n": [1, 2]}).to_parquet()))
    assert read_table(packed).reading.is_parquet
    path.write_text("a,b\n1,2\n3,4\n")
    assert list(read_table(path).by_name) == ["a", "b"]


@pytest.mark.parametrize(
    "spoil",
    [lambda whole: whole[:-9], lambda whole: whole[:5], lambda whole: whole[:30] + whole[60:]],
)
def test_a_damaged_file_is_refused(path, spoil):
    path.write_bytes(spoil(typed_frame().to_parquet()))
    with pytest.raises(UserError, match="damaged or cut short"):
        read_table(path)


def test_a_number_that_fails_its_checksum_is_refused(path):
    numbers = np.random.default_rng(0).normal(size=50)
    pq.write_table(pa.table({"x": numbers}), path, write_page_checksum=True)
    path.write_bytes(path.read_bytes().replace(numbers[7].tobytes(), np.float64(9).tobytes(), 1))
    with pytest.raises(UserError, match="damaged or cut short"):
        read_table(path)


@pytest.mark.parametrize("kind", [pa.timestamp("ns"), pa.timestamp("us", "UTC"), pa.duration("ns")])
def test_the_number_that_pandas_keeps_for_no_time_is_a_gap(path, kind):
    pq.write_table(pa.table({"n": [1, 2, 3], "at": pa.array([0, pd.NaT.value, 10**9], kind)}), path)
    assert read_table(path).column("at").gaps().tolist() == [False, True, False]


def test_the_last_moment_that_pandas_knows_is_read_in_an_eastern_zone(path):
    moments = pa.array([0, pd.Timestamp.max.value], pa.timestamp("ns", "Asia/Tokyo"))
    pq.write_table(pa.table({"until": moments}), path)
    first, last = read_table(path).column("until").texts()
    assert first.startswith("1970-01-01 09:00")
    assert last.startswith("2262-04-11")


def test_a_file_without_rows_is_refused(path):
    typed_frame()[:0].to_parquet(path)
    with pytest.raises(UserError, match="has no rows"):
        read_table(path)


@pytest.mark.parametrize(
    ("limit", "size", "words"),
    [
        ("COLUMNS", 1, "2 columns"),
        ("PARQUET_CELLS", 3, "4 cells"),
        ("FILE_BYTES", 50_000, "unpacks"),
    ],
)
def test_limits_are_checked_before_a_row_is_read(path, monkeypatch, limit, size, words):
    pq.write_table(pa.table({"a": ["x" * 100_000, "y"], "b": [1, 2]}), path)
    monkeypatch.setattr(limits, limit, size)
    monkeypatch.delattr(pq.ParquetFile, "iter_batches")
    with pytest.raises(UserError, match=words):
        read_table(path)
