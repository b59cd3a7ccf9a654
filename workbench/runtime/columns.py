"""From a raw frame to the matrix a model was trained on.

Each input is described by what was learned about its training column: `name`, `type`, and
  number: `low`, `high`, `decimal`, `had_gaps`, `clock` if it held times, and `percent` if percentages
  date: `low`, `high`, `day_first`, `parts`, `had_gaps`
  category: `levels` and their `counts`, commonest first, and `blanks`
"""

from __future__ import annotations

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .answer import Array, Node
from .errors import UserError, counted, listed
from .reading.cells import (
    ERROR_CELLS,
    FLAG_WORDS,
    GAP_WORDS,
    decimal_evidence,
    name_key,
    number_text,
    read_number,
    read_numbers,
    text_key,
    unguarded,
    with_flags,
)
from .reading.dates import (
    date_part,
    date_text,
    order_evidence,
    order_text,
    read_dates,
    read_serials,
)
from .reading.durations import read_duration, with_durations
from .reading.percents import SCALED_MARK, on_training_scale

RARE_CODE = 254  # a tree tells 255 categories apart, so the rarest share the last code
PANDAS_GAP_WORDS = frozenset(
    {
        "NA",
        "N/A",
        "n/a",
        "NaN",
        "nan",
        "-NaN",
        "-nan",
        "None",
        "NULL",
        "null",
        "<NA>",
        "#NA",
        "#N/A N/A",
        "1.#IND",
        "1.#QNAN",
        "-1.#IND",
        "-1.#QNAN",
    }
)


class MissingColumnsError(UserError):
    def __init__(
        self, message: str, missing: Sequence[str] = (), spare: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.missing, self.spare = list(missing), list(spare)


def find_column(name: str, present: Sequence[Any], source: str) -> int | None:
    for key in (str, lambda label: text_key(str(label)), name_key):
        found = [at for at, label in enumerate(present) if key(label) == key(name)]
        if len(found) > 1:
            raise UserError(
                f"{source} has {len(found)} columns that could be '{name}'. Rename or remove all but one."
            )
        if found:
            return found[0]
    return None


def match_columns(names: Sequence[str], present: Sequence[Any], source: str) -> list[int]:
    """Where each name is among `present`, whatever its case or spacing."""
    labels = [
        f"column_{at + 1}" if label == f"Unnamed: {at}" and label not in names else str(label)
        for at, label in enumerate(present)
    ]
    if list(present) == list(range(len(present))) and not set(names) <= set(labels):
        labels = [f"column_{at + 1}" for at in range(len(present))]  # pandas.read_csv(header=None)
    exact = (
        {label: at for at, label in enumerate(labels)} if len(set(labels)) == len(labels) else {}
    )
    found = {name: exact[name] for name in names if name in exact}
    unclaimed = ["\0" if label in found else label for label in labels]
    for name in names:
        at = None if name in found else find_column(name, unclaimed, source)
        if at is not None:
            found[name], unclaimed[at] = at, "\0"
    missing, spare = (
        [name for name in names if name not in found],
        [x for x in unclaimed if x != "\0"],
    )
    if missing:
        near = difflib.get_close_matches(missing[0], spare, n=1, cutoff=0.5)
        subject = (
            f"Column '{missing[0]}' is"
            if len(missing) == 1
            else f"Columns {listed(missing, 8)} are"
        )
        advice = (
            f"It has '{near[0]}'; rename or match that if it is the same."
            if near
            else "Add or rename it."
        )
        raise MissingColumnsError(f"{subject} missing from {source}. {advice}", missing, spare)
    return [found[name] for name in names]


def _distinct_texts(cells: pd.Series) -> tuple[Array, list[str]]:
    """Codes (-1 for pandas' gaps) and their texts, so that each distinct cell is read once."""
    codes, distinct = pd.factorize(cells)
    return codes, [
        number_text(x) if isinstance(x, float) and np.isfinite(x) else str(x).strip()
        for x in distinct
    ]


def _decimal_mark(spec: Node, texts: Sequence[str], notices: list[str]) -> str:
    proven, ambiguous = decimal_evidence(texts)
    if not ambiguous or proven == spec["decimal"]:
        return proven or spec["decimal"]

    def misfit(mark: str) -> tuple[int, bool]:
        values = read_numbers(texts, mark)
        return int(((values < spec["low"]) | (values > spec["high"])).sum()), mark != spec[
            "decimal"
        ]

    mark = min(".,", key=misfit)
    if "," in ambiguous or mark != ".":
        value = number_text(read_number(ambiguous, mark))
        notices.append(
            f"In '{spec['name']}', {ambiguous} was read as {value}, which best fits the training rows."
        )
    return mark


def _date_order(
    spec: Node,
    texts: Sequence[str],
    reading: Mapping[str, Any],
    notices: list[str],
) -> bool:
    """As in training, unless the user or a good many cells say otherwise."""
    if reading.get("chosen_day_first") is not None:
        return reading["chosen_day_first"]
    evidence = order_evidence(texts)
    day_first = spec["day_first"] if evidence.proven is None else evidence.proven
    if evidence.ambiguous:
        said = f"In '{spec['name']}', {evidence.ambiguous[0]} was read {order_text(day_first)}"
        if day_first != spec["day_first"]:
            notices.append(f"{said}, unlike in training, because of dates like {evidence.witness}.")
        elif evidence.day_first != day_first:
            notices.append(f"{said}, as in training.")
    return day_first


def read_measures(
    spec: Node, cells: pd.Series, reading: Mapping[str, Any], notices: list[str]
) -> Array:
    """A number or date column as floats."""
    name, is_date = spec["name"], spec["type"] == "date"
    gap_words = frozenset(map(text_key, reading["gap_words"]))
    takes_flags = not is_date and {spec["low"], spec["high"]} <= {0, 1}
    is_misplaced_flag = pd.api.types.is_bool_dtype(cells) and not takes_flags
    if not is_date and pd.api.types.is_numeric_dtype(cells) and not is_misplaced_flag:
        values = cells.to_numpy(dtype=float, na_value=np.nan)
        if (
            spec["decimal"] == ","
            and (values < spec["low"]).any()
            and (values * 1000 <= spec["high"]).all()
        ):
            notices.append(
                f"'{name}' seems to have lost its thousands: 1.200 meant 1200 in training. Use read_csv."
            )
        marked = [read_number(word, ".") for word in gap_words]
        values = np.where(np.isfinite(values) & ~np.isin(values, marked), values, np.nan)
        return (
            values
            if cells.attrs.get(SCALED_MARK)
            else on_training_scale(spec, values, None, reading, notices)
        )
    codes, texts = _distinct_texts(cells)
    if is_date:
        values = read_dates(texts, _date_order(spec, texts, reading, notices))
        serials = read_serials(texts) if np.isnan(values).any() else values
        if (numbered := np.isnan(values) & ~np.isnan(serials)).any():
            values[numbered] = serials[numbered]
            notices.append(
                f"In '{name}', numbers such as {texts[numbered.argmax()]} were read as spreadsheet dates."
            )
    else:
        values = read_numbers(
            texts, reading.get("chosen_decimal") or _decimal_mark(spec, texts, notices)
        )
        values = with_durations(values, texts, spec.get("clock", ""))
        if takes_flags:
            values = with_flags(values, texts)
    if gap_words:
        values[[text_key(text) in gap_words for text in texts]] = np.nan
    if not is_date:
        values = on_training_scale(spec, values, texts, reading, notices)
    words = [
        at
        for at in np.flatnonzero(np.isnan(values))
        if text_key(texts[at]) not in GAP_WORDS | gap_words
    ]
    if words:
        count, examples = int(np.isin(codes, words).sum()), listed(texts[at] for at in words)
        notices.append(
            f"'{name}' has {counted(count, 'cell')} with no {spec['type']} ({examples}); scored as gaps."
        )
    return np.append(values, np.nan)[codes]


def _note_range(spec: Node, values: Array, notices: list[str]) -> None:
    reach = spec["high"] - spec["low"]
    far = values[(values < spec["low"] - reach) | (values > spec["high"] + reach)]
    if len(far):
        show = date_text if spec["type"] == "date" else number_text
        notices.append(
            f"'{spec['name']}' has {counted(len(far), 'value')} far outside the training range of {show(spec['low'])} "
            f"to {show(spec['high'])} (such as {listed(map(show, np.unique(far)[:3]), quote='')}). They were scored as "
            "they stand: trees treat them as the nearest end of the range, other models extrapolate."
        )


def _meaning(text: str, decimal: str) -> tuple[str, float] | None:
    """What stays of a category when a spreadsheet or pandas writes it in its own way."""
    if not np.isnan(number := read_number(text, decimal)):
        return "number", number
    if not np.isnan(hours := read_duration(text)):
        return "hours", hours
    if (key := text_key(text)) in FLAG_WORDS:
        return "flag", FLAG_WORDS[key]
    return None


def level_positions(levels: Sequence[str], texts: Sequence[str]) -> list[int]:
    """Where each text is among `levels`, or -1. 7 matches 007, 8:00 08:00:00, and TRUE 1."""
    by_key = {text_key(level): at for at, level in enumerate(levels)}
    positions = [by_key.get(text_key(text), -1) for text in texts]
    if -1 not in positions:
        return positions
    for at, level in enumerate(levels):
        if "\\" in level and level.endswith('"'):
            # Stored models may have learned a cell with backslashed quotes as pandas garbles it.
            restored = level[:-1].replace("\\", '\\"', 1).replace('\\"', '"')
            by_key.setdefault(text_key(restored), at)
    by_meaning: dict[tuple[str, float] | None, int] = {}
    for at, level in enumerate(levels):
        if meaning := _meaning(level, "."):
            by_meaning.setdefault(meaning, at)
    # TRUE is 1, but not on a scale such as 0, 1, 2.
    meanings = [meaning for meaning in by_meaning if meaning]
    if all(kind != "hours" and value in (0, 1) for kind, value in meanings):
        for kind, value in meanings:
            by_meaning.setdefault(("flag", value), by_meaning[kind, value])
            by_meaning.setdefault(("number", value), by_meaning[kind, value])
    for at, text in enumerate(texts):
        if positions[at] < 0:
            positions[at] = by_key.get(text_key(unguarded(text)), -1)
        if positions[at] < 0:
            positions[at] = by_meaning.get(_meaning(text, decimal_evidence([text])[0] or "."), -1)
    return positions


def _lost_word(spec: Node, notices: list[str]) -> int:
    """The level that a pandas gap must have been, or -1 for a true gap."""
    lost = set(map(text_key, PANDAS_GAP_WORDS))  # a level stands for all its spellings
    options = [
        (n, at)
        for at, (word, n) in enumerate(zip(spec["levels"], spec["counts"]))
        if text_key(word) in lost
    ]
    options += [(spec["blanks"], -1)] if spec["blanks"] else []
    if len(options) > 1:
        words = [
            "a blank" if at < 0 else f"'{spec['levels'][at]}'"
            for _, at in sorted(options, reverse=True)
        ]
        notices.append(
            f"A gap in '{spec['name']}' could have been {' or '.join(words)}; it was read as {words[0]}, the "
            "commonest in training. Read the file with this model's read_csv to keep them apart."
        )
    return max(options)[1] if options else -1


def read_categories(
    spec: Node, cells: pd.Series, gap_words: frozenset[str], notices: list[str]
) -> tuple[Array, Array]:
    """Category codes, and which rows hold a category that training never saw."""
    codes, texts = _distinct_texts(cells)
    positions = level_positions(spec["levels"], texts)
    if pd.api.types.is_numeric_dtype(cells):
        numbers = read_numbers(spec["levels"], ".")
        if len(np.unique(numbers[numbers == numbers])) < (numbers == numbers).sum():
            notices.append(
                f"'{spec['name']}' has codes that are equal as numbers, so they were mixed up. Use read_csv."
            )
    blank = ERROR_CELLS | gap_words | {""}
    new = [
        at
        for at, position in enumerate(positions)
        if position < 0 and text_key(texts[at]) not in blank
    ]
    unseen = np.isin(codes, new)
    if new:
        count, examples = counted(int(unseen.sum()), "row"), listed(texts[at] for at in new)
        notices.append(
            f"'{spec['name']}' has {count} with a category not seen in training ({examples}); scored as gaps."
        )
    lookup = np.array([*positions, _lost_word(spec, notices) if (codes < 0).any() else -1])
    return np.where(lookup < 0, np.nan, np.minimum(lookup, RARE_CODE))[codes], unseen


def input_width(spec: Node) -> int:
    return len(spec["parts"]) if spec["type"] == "date" else 1


def encode_frame(
    frame: pd.DataFrame,
    inputs: Sequence[Node],
    reading: Mapping[str, Any],
    source: str = "the table",
) -> tuple[Array, list[str]]:
    """The model's matrix, and notices about all that differs from the training rows."""
    positions = match_columns([spec["name"] for spec in inputs], list(frame.columns), source)
    gap_words = frozenset(text_key(word) for word in reading["gap_words"])
    X = np.empty((len(frame), sum(map(input_width, inputs))))
    notices: list[str] = []
    if reading.get("surplus_cells") and frame.iloc[:, -1].isna().all():
        notices.append(
            "pandas shifts the columns of a file whose rows end in a separator. Use read_csv."
        )
    at = 0
    for spec, position in zip(inputs, positions):
        cells = frame.iloc[:, position]
        if spec["type"] == "category":
            values, unseen = read_categories(spec, cells, gap_words, notices)
            gaps, had_gaps = np.flatnonzero(np.isnan(values) & ~unseen), spec["blanks"] > 0
        else:
            values = read_measures(spec, cells, reading, notices)
            gaps, had_gaps = np.flatnonzero(np.isnan(values)), spec["had_gaps"]
            _note_range(spec, values, notices)
        if len(gaps) and not had_gaps:
            notices.append(
                f"'{spec['name']}' had no gaps in training but has {len(gaps):,} here (row "
                f"{listed(gaps + 1, quote='')})"
                ". Trees send a gap the way most training rows went; other models use a typical value."
            )
        for part in spec.get("parts", ["elapsed"]):
            X[:, at] = date_part(values, part)
            at += 1
    return X, notices
