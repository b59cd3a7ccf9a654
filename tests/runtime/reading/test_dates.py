import numpy as np
import pytest

from workbench.runtime.encoders.date import date_part
from workbench.runtime.reading.dates import date_text, read_date


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05",
        "2024/3/5",
        "05.03.2024",
        "5/3/24",
        "5 Mar 2024",
        "05-Mar-24",
        "March 5, 2024",
        "Tuesday, 5th March 2024",
        "2024년 3월 5일",
    ],
)
def test_date_spellings(text):
    assert date_text(read_date(text, day_first=True)) == "2024-03-05"


def test_times_and_parts():
    days = np.array([read_date("3/5/2024 2:30 PM", day_first=False), read_date("2024-02-30", True)])
    assert date_text(days[0]) == "2024-03-05 14:30:00"
    assert [date_part(days, part)[0] for part in ("year", "month", "weekday", "hour")] == [
        2024,
        3,
        2,
        14,
    ]
    assert np.isnan(date_part(days, "year")[1])


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("12 Mär 2024", "2024-03-12"),
        ("12. Mrz 24", "2024-03-12"),
        ("Donnerstag, 3. Oktober 2024", "2024-10-03"),
        ("14-Dez-2023 08:30", "2023-12-14 08:30:00"),
        ("1er août 2024", "2024-08-01"),
        ("5 juil. 2024", "2024-07-05"),
        ("5 de enero de 2024", "2024-01-05"),
        ("5 giu 2024", "2024-06-05"),
        ("5 mei 2024", "2024-05-05"),
        ("5 października 2024 r.", "2024-10-05"),
        ("5 мая 2024", "2024-05-05"),
    ],
)
def test_months_in_other_languages(text, date):
    assert date_text(read_date(text, day_first=True)) == date


def test_a_start_that_two_months_share_is_no_month():
    assert np.isnan(read_date("5 jui 2024", day_first=True))
