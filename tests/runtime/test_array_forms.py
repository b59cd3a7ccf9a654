import numpy as np
import pytest

from tests.making import block, frame_of, train
from workbench.runtime.array_forms import FORM_KEY, array_from_form, smaller_form
from workbench.runtime.nodes import node_to_record
from workbench.runtime.packing import replace_arrays, restore_arrays

DRAWS = np.random.default_rng(0)
ODD_NUMBERS = [np.nan, -0.0, np.inf, -np.inf, 1e308, 5e-324, np.pi]
INT32 = np.iinfo(np.int32)
INT64 = np.iinfo(np.int64)


def with_odd_numbers(array):
    array.flat[100 : 100 + len(ODD_NUMBERS)] = ODD_NUMBERS
    return array


def mostly_filled():
    matrix = np.repeat(DRAWS.normal(size=(300, 1)), 40, axis=1)
    return np.where(DRAWS.random(matrix.shape) < 0.1, matrix + DRAWS.random(matrix.shape), matrix)


def through_forms(value):
    """The value as it comes back, and the bytes that were stored."""
    stored = []

    def store(array):
        stored.append(array.copy())
        return len(stored) - 1

    restored = restore_arrays(replace_arrays(value, store), stored.__getitem__)
    return restored, sum(array.nbytes for array in stored)


def assert_same_bits(restored, array):
    assert (restored.dtype, restored.shape) == (array.dtype, array.shape)
    assert restored.tobytes() == array.tobytes()


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("narrow", DRAWS.integers(0, 256, 5_000)),
        ("narrow", DRAWS.integers(-128, 128, 5_000, dtype=np.int32)),
        ("narrow", DRAWS.integers(-129, 129, (1_000, 3))),
        ("decimal", with_odd_numbers(DRAWS.normal(size=5_000).round(2))),
        ("decimal", np.where(DRAWS.random(9_000) < 0.3, np.nan, DRAWS.integers(0, 9, 9_000))),
        ("distinct", with_odd_numbers(DRAWS.choice(DRAWS.normal(size=300), (5_000, 2)))),
        ("distinct", np.full(5_000, np.nan)),
        ("sparse", with_odd_numbers(mostly_filled())),
        ("sparse", np.asfortranarray(mostly_filled())),
    ],
)
def test_a_form_is_smaller_and_gives_back_every_bit(name, array):
    restored, n_bytes = through_forms(array)
    assert smaller_form(array)[FORM_KEY] == name
    assert_same_bits(restored, array)
    assert n_bytes < 0.4 * array.nbytes


@pytest.mark.parametrize(
    "array",
    [
        DRAWS.normal(size=5_000),
        DRAWS.integers(0, 2**40, 5_000).astype(float),
        DRAWS.choice([INT64.min, INT64.max, 0], 5_000),
        DRAWS.choice([INT32.min, INT32.max, 0, -1], (5_000, 2)).astype(np.int32),
        np.zeros((5_000, 2), dtype=np.int32),
        np.full((5_000, 2), -1, dtype=np.int32),
        DRAWS.random(5_000) < 0.5,
        DRAWS.random(5_000, dtype=np.float32),
    ],
)
def test_any_other_array_comes_back_too(array):
    assert_same_bits(through_forms(array)[0], array)


def test_a_forest_comes_back_from_half_of_its_bytes():
    X = DRAWS.integers(0, 12, (2_000, 5))
    frame = frame_of(X, DRAWS.integers(0, 2, 2_000)).assign(x0=DRAWS.choice(list("abcdef"), 2_000))
    record = node_to_record(train(frame, block("random_forest", n_estimators=30), folds=1).model)
    arrays = {key: value for key, value in record.items() if isinstance(value, np.ndarray)}
    restored, n_bytes = through_forms(record)
    for key, array in arrays.items():
        assert_same_bits(restored[key], array)
    assert n_bytes < 0.55 * sum(array.nbytes for array in arrays.values())


def test_a_form_whose_parts_do_not_fit_its_shape_is_refused():
    form = smaller_form(mostly_filled())
    with pytest.raises(ValueError, match="marks"):
        array_from_form(form | {"shape": [300, 10**9]})
