import numpy as np
import pytest

from workbench.runtime.reading.durations import read_duration


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("14:30", 14.5),
        ("2:30 PM", 14.5),
        ("2:30\u202fp.m.", 14.5),
        ("12:15 am", 0.25),
        ("12 PM", 12),
        ("14:30:36", 14.51),
        ("27:05:24", 27.09),
        ("-0:45", -0.75),
        ("1 day, 3:05:24", 27.09),
        ("-1 days +23:15:00", -0.75),
        ("01:31,8", 0.0255),
    ],
)
def test_a_time_is_a_number_of_hours(text, hours):
    assert read_duration(text) == pytest.approx(hours)


@pytest.mark.parametrize("text", ["2:1", "1:100", "14:60", "14:30 PM", "14", "2024-03-05 14:30"])
def test_what_is_no_time(text):
    assert np.isnan(read_duration(text))
