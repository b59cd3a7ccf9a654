"""pandas 3 keeps text in Arrow where pyarrow is installed. An export must not care."""

import numpy as np
import pandas as pd
import pytest

from workbench.data.new_steps import formula_step
from workbench.data.reading.tables import read_text
from workbench.runtime.encoders.category import CategoryEncoder
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.encoders.number import NumberEncoder
from workbench.runtime.pipeline import Pipeline

WORDS = CategoryEncoder(name="word", levels=("ab", "İx"), counts=(2, 1), blanks=1)
LENGTHS = NumberEncoder(name="length", low=0, high=9, had_gaps=True)


@pytest.fixture(params=["python", "pyarrow"])
def pipeline(request):
    step = formula_step("length", "LEN([word])", read_text("t", "word,y\nab,1\nİx,2\n"))
    with pd.option_context("mode.string_storage", request.param):
        yield Pipeline(inputs=(WORDS, LENGTHS), steps=(step,), sources=(WORDS,))


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_text_is_read_alike_however_pandas_holds_it(pipeline, dtype):
    cells = pd.Series([" AB", "İx", "😀", None], dtype=dtype)
    X, _ = pipeline.transform(cells.to_frame("word"), CellRules())
    np.testing.assert_array_equal(X, [[0, 2], [1, 2], [np.nan, 1], [np.nan, np.nan]])


@pytest.mark.parametrize("odd", ["a\ud83dz", "a\0z"], ids=["half an emoji", "a zero byte"])
def test_steps_take_any_text_that_python_can_hold(pipeline, odd):
    cells = pd.Series(["ab", odd], dtype=object)
    X, _ = pipeline.transform(cells.to_frame("word"), CellRules())
    np.testing.assert_array_equal(X, [[0, 2], [np.nan, 3]])
