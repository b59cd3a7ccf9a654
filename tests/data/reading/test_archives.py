import gzip
import zipfile

import pytest

from tests.making import LINEAR, mixed_frame, train
from tests.workbooks import contents, write_book
from workbench.data import limits
from workbench.data.reading import archives
from workbench.data.reading.tables import read_table
from workbench.model.export.export import model_state
from workbench.model.scoring.scoring import score_file
from workbench.runtime.errors import UserError

TEXT = "town;price\nZürich;1,5\nBern;2,5\n"
CONTENTS = {"town": ["Zürich", "Bern"], "price": ["1.5", "2.5"]}


def zip_of(folder, files):
    with zipfile.ZipFile(folder / "packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "packed.zip"


def gzip_of(folder, content):
    (folder / "packed.csv.gz").write_bytes(gzip.compress(content))
    return folder / "packed.csv.gz"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_gzip_is_read_as_its_file_is(encoding, tmp_path):
    assert contents(read_table(gzip_of(tmp_path, TEXT.encode(encoding)))) == CONTENTS


def test_a_zip_of_one_table_may_have_a_description_and_a_mac_s_extras(tmp_path):
    files = {"data/": "", "data/t.CSV": TEXT, "README.txt": "About", "__MACOSX/data/._t.CSV": "\0"}
    assert contents(read_table(zip_of(tmp_path, files))) == CONTENTS


def test_a_zip_of_a_workbook(tmp_path):
    book = write_book(tmp_path / "t.xlsx", [["town", "price"], ["Zürich", 1.5], ["Bern", 2.5]])
    assert contents(read_table(zip_of(tmp_path, {"t.xlsx": book.read_bytes()}))) == CONTENTS


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.csv": TEXT, "b.csv": TEXT}, r"'a\.csv', 'b\.csv'"),
        ({"a.png": "", "b.png": ""}, "no table"),
        ({"a.csv": ""}, "empty"),
    ],
)
def test_a_zip_without_exactly_one_table_says_so(files, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        read_table(zip_of(tmp_path, files))


def test_an_archive_that_is_cut_short_says_so(tmp_path):
    for path in (gzip_of(tmp_path, TEXT.encode()), zip_of(tmp_path, {"a.csv": TEXT})):
        path.write_bytes(path.read_bytes()[:-12])
        with pytest.raises(UserError, match="damaged"):
            read_table(path)


def test_an_archive_past_the_limit_is_refused_before_the_limit_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**22)
    monkeypatch.setattr(archives, "CHUNK_BYTES", 2**18)
    monkeypatch.setattr(archives, "FORECAST_AFTER", 2**18)
    content = "".join(f"{row},1\n" for row in range(50_000)).encode() * 14
    for path in (gzip_of(tmp_path, content), zip_of(tmp_path, {"a.csv": content})):
        shares = []
        with pytest.raises(UserError, match="unpacks"):
            read_table(path, progress=shares.append)
        assert len(shares) < 4


def test_a_packed_file_is_scored(tmp_path):
    frame = mixed_frame(40)
    state = model_state(train(frame, LINEAR, folds=2))
    frame.to_csv(plain := tmp_path / "new.csv", index=False)
    packed = score_file(state, gzip_of(tmp_path, plain.read_bytes()))
    assert packed.columns[-1].tolist() == score_file(state, plain).columns[-1].tolist()
