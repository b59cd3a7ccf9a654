from decimal import Decimal

import numpy as np
import pandas as pd


def typed_frame(rows=80, seed=0):
    """A column of each type that Parquet has and CSV lacks. y rests on most of them."""
    draws = np.random.default_rng(seed)
    start = pd.Timestamp("2021-01-01")
    moments = pd.Series(start + pd.to_timedelta(draws.integers(0, 10**8, rows), "s"))
    is_filled = np.arange(rows) % 9 != 4
    frame = pd.DataFrame(
        {
            "long id": 2**60 + np.arange(rows),
            "count": pd.Series(draws.integers(0, 30, rows), dtype="Int64").where(is_filled),
            "single": (draws.integers(-200, 200, rows) / 10).astype(np.float32),
            "amount": [
                Decimal(int(value)).scaleb(-3) for value in draws.integers(1000, 9999, rows)
            ],
            "flag": pd.Series(draws.random(rows) < 0.5, dtype="boolean").where(is_filled),
            "plan": pd.Series(draws.choice(["None", "=gold", "é"], rows), dtype="category"),
            "day": moments.dt.date,
            "zoned": moments.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
            "wait": pd.to_timedelta(draws.integers(-5_000, 200_000, rows), "s"),
            "term": pd.to_timedelta(draws.integers(1, 90, rows), "D"),
            "code": draws.choice(["007", "070", "700"], rows),
            "typed": [f" {value}" for value in draws.integers(0, 50, rows)],
        }
    )
    frame["plan"] = frame["plan"].where(is_filled)
    signal = frame["single"].astype(float) + frame["amount"].astype(float) + moments.dt.hour
    return frame.assign(y=(signal + draws.normal(size=rows)).round(2))
