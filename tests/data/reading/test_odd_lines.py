"""Lines that are not plain rows, read alike by training, scoring and an export."""

import csv
import io
import pickle
import random

import pytest

from tests.making import TREE
from workbench.data.reading.tables import read_table, read_text
from workbench.data.table import ReadOptions
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.problem.building import build_problem
from workbench.model.problem.likely_target import suggest_target
from workbench.model.problem.setup import Setup
from workbench.model.scoring.scoring import score_file
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError
from workbench.runtime.reading.levels import level_positions
from workbench.runtime.reading.quotes import mend_quotes

HEADER = "size,part,mass,y"
PARTS = ["pipe", "hose", "valve"]
LABELS = ["no", "yes", "yes"]
ROWS = [
    f"{index * 7 % 23},{PARTS[index % 3]},{index % 11}.5,{LABELS[index % 3]}" for index in range(40)
]


def text_of(*lines):
    return "\n".join(lines) + "\n"


def trained(table):
    problem = build_problem(table, Setup(target="y", folds=2))
    return Training(problem, design_from_record(TREE), Cache()).run()


def every_route(text, folder, **options):
    """The table of a file, once scoring and an export have read the same rows from it."""
    path = folder / "t.csv"
    path.write_text(text, encoding="utf-8")
    table = read_table(path, ReadOptions(**options))
    run = trained(table)
    model = pickle.loads(pickle_bytes(run))
    frame = model.read_csv(path)
    scored = score_file(model_state(run), path, ReadOptions(**options))
    parts = table.column("part").texts().tolist()
    assert frame["part"].tolist() == scored.columns[1].tolist() == parts
    assert model.predict_proba(frame)[:, -1] == pytest.approx(scored.columns[-1])
    return table


ODD_ROWS = text_of(HEADER, "mm,,kg,", *ROWS[:9], HEADER, *ROWS[9:], "Total,,213,", "Source: us")


def test_units_headers_totals_and_notes_are_left_out(tmp_path):
    with pytest.warns(UserWarning, match="left out") as warned:
        assert every_route(ODD_ROWS, tmp_path).rows == 40
    assert len(warned) == 4


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_they_stay_if_training_kept_all_rows(tmp_path):
    assert every_route(ODD_ROWS, tmp_path, keep_all_rows=True).rows == 44


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "declared",
    [
        "continuous,discrete,continuous,discrete\n,,,class",
        "c,d,c,d\n,,,",
        "c,pipe hose valve,c,no yes\nunit=mm,,,c",
    ],
)
def test_oranges_header_rows_are_no_data(declared, tmp_path):
    table = every_route(text_of(HEADER, declared, *ROWS), tmp_path)
    assert table.rows == 40
    assert [column.type for column in table.columns] == ["number", "category"] * 2
    assert set(table.column("y").levels) == {"yes", "no"}


def test_oranges_types_and_roles_are_followed():
    table = read_text("t", text_of(HEADER, "d,d,c,d", ",class,meta,", *ROWS))
    assert table.column("size").type == "category"
    assert suggest_target(table) == "part"
    assert [column.name for column in table.columns if column.why_ignored] == ["mass"]


def test_letters_that_are_data_stay():
    assert read_text("t", text_of("one,two", "c,d", "m,c", "a,d", "c,b", "a,b")).rows == 5


def with_parts(parts):
    """The rows, with other text typed for the part in some of them."""
    rows = [row.split(",") for row in ROWS]
    for index, part in parts.items():
        rows[index][1] = part
    return text_of(HEADER, *map(",".join, rows))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ([r'"pipe 12\", steel"', r'"hose 3\""'], ['pipe 12", steel', 'hose 3"']),
        ([r'"the \"big\" one"', '"plain"'], ['the "big" one', "plain"]),
        ([r'"C:\parts\"', r'"D:\"'], ["C:\\parts\\", "D:\\"]),
        ([r'"{""a"": ""\""""}"', "x"], [r'{"a": "\""}', "x"]),
        (['"big pipe', 'hose 12"'], ['"big pipe', 'hose 12"']),
        (['"big pipe', '"hose, red"'], ['"big pipe', "hose, red"]),
        (['"', '"'], ['"', '"']),
        (['pipe 3"', 'hose 12"'], ['pipe 3"', 'hose 12"']),
        (['"a, b, c\nd, e"', '"one\n\n""two"""'], ["a, b, c\nd, e", 'one\n\n"two"']),
    ],
)
@pytest.mark.parametrize("second", [4, 30])
def test_quotes_lose_no_row(typed, meant, second, tmp_path):
    table = every_route(with_parts({3: typed[0], second: typed[1]}), tmp_path)
    assert (table.rows, len(table.columns)) == (40, 4)
    assert [table.column("part").text(row) for row in (3, second)] == meant


def test_a_stray_quote_is_named_by_its_line():
    assert "line 5" in read_text("t", with_parts({3: '"big', 30: '12"'})).notices[0]
    with pytest.raises(UserError, match=r"line 5 .* 36 more lines"):
        read_text("t", with_parts({3: '"big'}))


def test_a_last_cell_of_two_lines_is_not_two_rows():
    rows = [f"{index},fine" for index in range(9)]
    table = read_text("t", text_of("n,note", *rows, '9,"Dear all\nyes, we can"', "10,fine"))
    assert table.column("note").text(9) == "Dear all\nyes, we can"


@pytest.mark.parametrize(
    "row", ['"Dear all, \n",9', '"12, Main St\n",9', '"in C:\\parts\nor D:\\",9']
)
def test_a_first_cell_of_two_lines_is_not_two_rows(row):
    table = read_text(
        "t", text_of("note,n", *[f"fine,{index}" for index in range(9)], row, "fine,10")
    )
    assert table.column("n").values.tolist() == list(range(11))


def test_valid_csv_with_awkward_cells_is_left_as_it_is():
    draws = random.Random(0)
    pieces = ["word", ", ", "\n", '"', "\\", " and "]
    for _ in range(300):
        notes = ["".join(draws.choices(pieces, k=5)) for _ in range(8)]
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(["n", "note", "m"])
        writer.writerows([index, note, 7] for index, note in enumerate(notes))
        assert mend_quotes(text.getvalue(), ",", "t") == (text.getvalue(), [])


def test_a_category_that_was_learned_garbled_is_still_known():
    assert level_positions(["x", r'the \big\" one"'], ['the "big" one']) == [1]


MANY = [str(index * 7 % 1000) for index in range(3_000)]


@pytest.mark.parametrize("index", [0, 20, 3_000, 4_000])
def test_a_row_of_thousands_of_cells_adds_one_column_and_is_named(index):
    rows = ROWS * 100
    rows.insert(index, ",".join(MANY))
    table = read_text("t", text_of(HEADER, *rows))
    assert (table.rows, len(table.columns)) == (4_001, 5)
    assert table.columns[4].text(index) == ",".join(MANY[4:])
    assert f"line {index + 2:,} has 3,000" in table.notices[0]


@pytest.mark.parametrize("index", [0, 1, 3_000])
def test_thousands_of_trailing_separators_change_nothing(index):
    lines = [HEADER, *ROWS * 100]
    lines[index] += "," * 3_000
    table = read_text("t", text_of(*lines))
    assert (table.rows, list(table.by_name)) == (4_000, HEADER.split(","))


def test_a_first_row_of_thousands_of_words_is_not_the_header():
    words = ",".join(f"word{index}" for index in range(3_000))
    assert list(read_text("t", text_of(HEADER, words, *ROWS)).by_name)[:4] == HEADER.split(",")


@pytest.mark.parametrize("index", [0, 1, 30])
def test_an_export_names_a_line_of_thousands_of_cells(index, tmp_path):
    lines = [HEADER, *ROWS]
    model = pickle.loads(pickle_bytes(trained(read_text("t", text_of(*lines)))))
    lines.insert(index, ",".join(MANY))
    path = tmp_path / "new.csv"
    path.write_text(text_of(*lines))
    with pytest.raises(ValueError, match=rf"[Ll]ine {index + 1}\b"):
        model.read_csv(path)


def test_a_header_far_longer_than_its_rows_is_refused():
    with pytest.raises(UserError, match=r"Line 1 .* 3,000 cells"):
        read_text("t", text_of(",".join(f"name{index}" for index in range(3_000)), *ROWS * 100))


@pytest.mark.parametrize("index", [0, 20, 40])
@pytest.mark.parametrize("letter", "x1t")
def test_a_very_long_line_is_named_and_spoils_no_other(index, letter):
    rows = [row.replace(",", ";") for row in ROWS]
    rows.insert(index, letter * 70_000)
    table = read_text("t", text_of(HEADER.replace(",", ";"), *rows))
    assert list(table.by_name) == HEADER.split(",")
    assert table.rows - table.column("mass").missing == 40
    assert f"line {index + 2} " in " ".join(table.notices)


def test_a_last_row_of_one_number_with_a_decimal_comma_is_no_note():
    table = read_text("t", "a;b\n1,5;2\n2,25;3\n7,5;1\n4,5;8\n-181,6;\n")
    assert table.rows == 5
    assert table.notices == ()
