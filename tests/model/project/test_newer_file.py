"""A newer file is read, and its columns are used, as the earlier one's were."""

import pytest

from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.project.newer_file import EarlierWork
from workbench.runtime.errors import UserError


def text_of(separator=",", **columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(separator.join(map(str, row)) for row in rows)


@pytest.fixture
def follow(tmp_path):
    """Gives the newer table and its setup."""

    def read(earlier, newer, options=None, **setup):
        table = read_text("march.csv", earlier, options)
        earlier_work = EarlierWork(table=table, setup=Setup(target="y", **setup))
        path = tmp_path / "april.csv"
        path.write_text(newer, encoding="utf-8")
        newer_table = earlier_work.read(path, earlier_work.options)
        return newer_table, earlier_work.setup_for(newer_table)

    return read


Y = ["no", "yes"] * 6
X = [5, 3, 8, 1, 9, 2, 7, 4, 6, 0, 3, 5]


def test_codes_stay_codes_when_none_begins_with_a_zero(follow):
    table, _ = follow(text_of(zip=["01", "12"] * 6, y=Y), text_of(zip=["11", "12"] * 6, y=Y))
    assert table.column("zip").levels == ("11", "12")
    assert "as in march.csv" in table.notices[0]


def test_a_chosen_type_follows_a_renamed_column_and_one_that_went_is_no_mistake(follow):
    options = ReadOptions(types={"Shop No": "category", "old": "category"})
    earlier = text_of(**{"Shop No": X, "old": X, "x": X, "y": Y})
    newer = text_of(**{"shop no": X, "X": X, "Y": Y})
    table, setup = follow(earlier, newer, options, roles={"x": "ignored"})
    assert table.by_name["Shop No"].type == "category"
    assert build_problem(table, setup).input_names == ["Shop No"]


@pytest.mark.parametrize(
    ("newer", "expected"), [("03/04/2024", "2024-04-03"), ("04/23/2024", "2024-04-23")]
)
def test_the_earlier_date_order_holds_unless_the_file_proves_the_other(follow, newer, expected):
    earlier = text_of(day=[f"{day}/03/2024" for day in range(13, 25)], y=Y)
    days = [newer.replace("2024", str(2024 - back)) for back in range(12)]
    table, _ = follow(earlier, text_of(day=days, y=Y))
    assert table.column("day").text(0) == expected


def test_the_earlier_decimal_mark_settles_a_file_that_proves_none(follow):
    earlier = text_of("\t", price=["1.234,5", "7,25"] * 6, y=Y)
    table, _ = follow(earlier, text_of("\t", price=["1.234", "725"] * 6, y=Y))
    assert table.column("price").values[0] == 1234


def test_a_file_that_was_saved_another_way_is_read_its_own_way(follow):
    table, _ = follow(text_of(x=[1.5, 2.25] * 6, y=Y), text_of(";", x=["1,5", "2,25"] * 6, y=Y))
    assert table.column("x").values[0] == 1.5


def test_roles_that_the_reader_chose_are_kept_too(follow):
    earlier = text_of(flat=[1] * 12, x=X, order_no=X, y=Y)
    newer = text_of(flat=X, x=X, order_no=range(12), y=Y)
    assert build_problem(*follow(earlier, newer)).input_names == ["x", "order_no"]


def test_the_positive_class_stays_when_another_becomes_the_rarest(follow):
    earlier = text_of(x=X, y=["left"] * 4 + ["stayed"] * 8)
    newer = text_of(x=X, y=["left"] * 8 + ["stayed"] * 4)
    problem = build_problem(*follow(earlier, newer))
    assert problem.class_names[problem.positive] == "left"


def test_an_amount_stays_one_when_it_has_few_values(follow):
    table, setup = follow(text_of(x=X, y=range(12)), text_of(x=X, y=[0, 1, 2] * 4))
    assert build_problem(table, setup).task == "regression"


def test_weights_that_have_gone_are_refused_and_not_dropped(follow):
    table, setup = follow(text_of(x=X, w=X, y=Y), text_of(x=X, y=Y), weight="w")
    with pytest.raises(UserError, match="'w'"):
        build_problem(table, setup)


def test_edits_of_rows_stay_only_with_the_same_rows(follow):
    earlier = text_of(x=X, y=Y)
    _, setup = follow(earlier, earlier, excluded=(3,))
    assert setup.excluded == (3,)
    table, setup = follow(earlier, text_of(x=X[::-1], y=Y), excluded=(3,))
    assert setup.excluded == ()
    assert "not carried over" in table.notices[0]
