import numpy as np
import pyarrow.parquet as pq
import pytest

from workbench.data.writing.tables import write_columns


@pytest.mark.parametrize(
    ("texts", "is_category", "expected"),
    [
        (["1", "", "NA"], False, [1, None, None]),
        (["1,50", "-2"], False, [1.5, -2.0]),
        (["1,10", "1,1"], True, ["1,10", "1,1"]),
        (["1", "NA"], True, ["1", "NA"]),
        (["007", "12"], False, ["007", "12"]),
        (["12E3", "14"], False, ["12E3", "14"]),
        (["9" * 20, "1"], False, ["9" * 20, "1"]),
        (["=1+1", "", "5"], False, ["=1+1", None, "5"]),
        (["2024-02-28", "2024-02-30"], False, ["2024-02-28", "2024-02-30"]),
    ],
)
def test_texts_get_a_type_only_where_nothing_is_lost(tmp_path, texts, is_category, expected):
    path = tmp_path / "out.parquet"
    columns = [np.array(texts, dtype=object), np.full(len(texts), np.nan)]
    write_columns(path, ["v", "v"], columns, decimal=",", categories=["v"] if is_category else [])
    found = pq.read_table(path).to_pydict()
    assert repr(found) == repr({"v": expected, "v.1": [None] * len(texts)})


def test_a_written_file_shows_when_it_is_damaged(tmp_path):
    path = tmp_path / "out.parquet"
    numbers = np.random.default_rng(0).normal(size=50)
    write_columns(path, ["x"], [numbers])
    path.write_bytes(path.read_bytes().replace(numbers[7].tobytes(), np.float64(9).tobytes(), 1))
    with pytest.raises(OSError, match="checksum"):
        pq.read_table(path, page_checksum_verification=True)
