"""Columns that are no use as inputs."""

import pandas as pd
import pytest

from tests.data.reading.files import text_of
from tests.features.text.reviews import FILLERS
from tests.making import table_of
from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.model.problem.likely_target import suggest_target


def test_ids_and_constants_are_ignored_and_free_text_is_not():
    rows = [
        [i + 1, f"K-{i * 7}", 5, i * 37 % 11, "ab"[i % 2], f"note number {i} about this row"]
        for i in range(40)
    ]
    table = read_text("t", text_of([["n", "key", "same", "x", "z", "note"], *rows]))
    assert [column.name for column in table.columns if not column.why_ignored] == ["x", "z", "note"]
    assert suggest_target(table) == "z"


@pytest.mark.parametrize(
    ("header", "pattern", "why_ignored"),
    [
        ("contact", "{word}.smith@example.com", "an id or a code"),
        ("page", "https://example.com/商品/{word}?from=home", "an id or a code"),
        ("ticket", "PC {number}", "an id or a code"),
        ("slug", "the-big-{word}", "an id or a code"),
        ("passenger", "{Word}, Mrs. Ada Jane", "a list of names"),
        ("last_name", "van der {word}", "a list of names"),
        ("job title", "Senior {Word} Engineer", ""),
        ("name", "Maruti {Word} {number} VDI", ""),
        ("payee", "CARD PAYMENT {WORD}", ""),
        ("sms", "ok {word}!", ""),
        ("tags", "red;{word};large", ""),
        ("评论", "质量很好{number}", ""),
    ],
)
def test_what_seldom_repeats_is_an_input_if_it_holds_words(header, pattern, why_ignored):
    cells = [
        pattern.format(word=word, Word=word.title(), WORD=word.upper(), number=number)
        for number, word in enumerate(FILLERS)
    ]
    frame = pd.DataFrame({header: cells, "x": [1, 2, 5] * 16, "y": [0, 1] * 24})
    column = table_of(frame).column(header)
    assert (column.type, column.why_ignored) == ("text", why_ignored)


def test_repeated_sentences_without_spaces_are_text_and_repeated_labels_are_not():
    sentences = [f"这件衣服的质量真的非常好我买了{number}件" for number in range(40)]
    labels = [f"北京第{number}分店" for number in range(40)]
    table = table_of(pd.DataFrame({"said": sentences * 5, "shop": labels * 5}))
    assert [column.type for column in table.columns] == ["text", "category"]


@pytest.mark.parametrize(
    ("header", "pattern", "shared_rows", "expected"),
    [
        ("product", "P-{}", 600, "category"),
        ("customer name", "Ann {}", 600, "category"),
        ("product", "P-{}", 100, "text"),
        ("comment", "not at all {}", 600, "text"),
    ],
)
def test_codes_with_a_long_tail_are_categories_if_enough_rows_share_theirs(
    header, pattern, shared_rows, expected
):
    numbers = [row % 20 if row < shared_rows else row for row in range(2_000)]
    words = ["".join("abcdefghij"[int(digit)] for digit in str(number)) for number in numbers]
    rows = [[pattern.format(word), row % 7, row % 2] for row, word in enumerate(words)]
    column = read_text("t", text_of([[header, "x", "y"], *rows])).columns[0]
    assert column.type == expected
    assert expected == "text" or not column.why_ignored


def test_whole_numbers_that_are_headed_as_codes_get_a_notice_until_their_type_is_chosen():
    header = ["MGR_ID", "zipCode", "lines_of_code", "room_no", "price", "y"]
    text = text_of([header, *([100 + row * 7 % 30] * 5 + [row % 2] for row in range(90))])

    def notices(**types):
        table = read_text("t", text, ReadOptions(types=types))
        return [notice for notice in table.notices if "like codes" in notice]

    assert "in 'MGR_ID', 'zipCode' look like codes" in notices()[0]
    assert not notices(MGR_ID="category", zipCode="number")
