"""A column of plain numbers that keeps how each was typed, without a Python object for each."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.runtime.answer import Array
from workbench.runtime.reading.cells import AMPLE_PROOF, PLAIN_GAPS

TEXT = pa.large_string()
NO_TEXT = pa.scalar(None, TEXT)
GAPS = pa.array(PLAIN_GAPS, TEXT)
FIRST_ROWS = 40_000  # which mostly hold ample proof of the decimal mark
PROBED_CELLS = 20  # Arrow is slow to refuse a whole column of words
LIKE_A_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
PLAIN_CHARACTERS = b"0123456789.,eE+- "
# Python writes a number between these without an exponent, and Arrow does too.
LEAST_POSITIONAL = 1e-4
MOST_POSITIONAL = 1e9


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberCells:
    """Each text is a finite number with nothing around it, or one of PLAIN_GAPS."""

    texts: pa.Array  # of TEXT, without nulls
    values: Array
    decimal: str = "."
    is_certain: bool = False  # the file held numbers, so 1.234 cannot have meant 1234

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Array) -> NumberCells:
        return replace(self, texts=self.texts.take(rows), values=self.values[rows])

    def as_objects(self) -> Array:
        return self.texts.to_numpy(zero_copy_only=False)

    def is_blank(self) -> Array:
        return np.diff(text_offsets(self.texts)) == 0

    def doubts(self) -> tuple[Array, int]:
        """The values such as 1.234 that read both ways, and how many cells prove the mark.

        Those are counted as `decimal_evidence` counts them, but only if there is any doubt.
        """
        if self.is_certain or not self._may_have_three_places():
            return np.empty(0), 0
        pattern = rf"^[-+]?[1-9]\d?\d?[{self.decimal}]\d\d\d(?:[eE]|$)"
        for texts in (self.texts[:FIRST_ROWS], self.texts):
            distinct = pc.unique(texts)
            is_doubtful = _as_mask(pc.match_substring_regex(distinct, pattern))
            is_proof = _as_mask(pc.match_substring(distinct, self.decimal)) & ~is_doubtful
            proofs = np.cumsum(is_proof)
            if proofs[-1] >= AMPLE_PROOF or len(texts) == len(self):
                break
        doubtful = distinct.take(np.flatnonzero(is_doubtful & (proofs < AMPLE_PROOF)))
        values = pc.replace_substring(doubtful, ",", ".").cast(pa.float64()).to_numpy()
        return values, min(int(proofs[-1]), AMPLE_PROOF)

    def _may_have_three_places(self) -> bool:
        """Whether a cell ends, or an exponent starts, on the fourth character after a mark."""
        codes = np.frombuffer(text_bytes(self.texts), dtype=np.uint8)
        offsets = text_offsets(self.texts)
        is_boundary = np.append((codes == ord("e")) | (codes == ord("E")), True)
        is_boundary[offsets - offsets[0]] = True
        is_in_one_cell = ~(is_boundary[2:-2] | is_boundary[3:-1])
        is_mark = codes[:-3] == ord(self.decimal)
        return bool((is_mark & is_in_one_cell & is_boundary[4:]).any())


def _as_mask(flags: pa.Array) -> Array:
    return flags.to_numpy(zero_copy_only=False)


def text_offsets(texts: pa.Array) -> Array:
    """Where each text starts among the array's bytes, and where the last one ends."""
    offsets = np.frombuffer(texts.buffers()[1], dtype=np.int64)
    return offsets[texts.offset : texts.offset + len(texts) + 1]


def text_bytes(texts: pa.Array) -> bytes:
    """All the texts, end to end."""
    offsets = text_offsets(texts)
    content = texts.buffers()[2]
    return b"" if content is None else content[offsets[0] : offsets[-1]].to_pybytes()


def as_number_cells(texts: pa.Array, decimal: str) -> NumberCells | None:
    """None unless there is a number, and nothing but plain numbers and gaps."""
    probe = {text.strip() for text in texts[:PROBED_CELLS].to_pylist()}.difference(PLAIN_GAPS)
    if not all(map(LIKE_A_NUMBER.fullmatch, probe)):
        return None
    content = text_bytes(texts)
    if decimal == "," and b"." in content:
        return None
    if b" " in content:
        texts = pc.ascii_trim(texts, " ")
    filled = texts if decimal == "." else pc.replace_substring(texts, ",", ".")
    has_letters = content.translate(None, PLAIN_CHARACTERS)
    if has_letters or not np.diff(text_offsets(texts)).all():
        filled = pc.if_else(pc.is_in(filled, GAPS), NO_TEXT, filled)
    with suppress(pa.ArrowInvalid):
        values = filled.cast(pa.float64()).to_numpy(zero_copy_only=False)
        if 0 < np.count_nonzero(np.isfinite(values)) == len(filled) - filled.null_count:
            return NumberCells(texts=texts, values=values, decimal=decimal)
    return None


def float_texts(values: Array) -> pa.Array:
    """As `repr` writes them, and blank for NaN."""
    texts = pa.array(values).cast(TEXT)
    sizes = np.abs(values)
    is_alike = (sizes >= LEAST_POSITIONAL) & (sizes < MOST_POSITIONAL) & (sizes != np.floor(sizes))
    if is_alike.all():
        return texts
    # Their bits tell 0.0 from -0.0.
    distinct, codes = np.unique(values[~is_alike].view(np.int64), return_inverse=True)
    others = ["" if value != value else repr(value) for value in distinct.view(float).tolist()]
    return pc.replace_with_mask(texts, pa.array(~is_alike), pa.array(others, TEXT).take(codes))
