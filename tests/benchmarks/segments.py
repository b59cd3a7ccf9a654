"""How often the search for weak spots cries wolf, and how often it finds a planted fault."""

from functools import partial

import numpy as np

from tests.making import FOREST, LINEAR, block, coin_flips, frame_of, planted_frame, train
from workbench.model.insight.results.segments.weak_spots import weak_spots

TABLES = 40
SOUND_KINDS = ("base rates", "weights", "prices", "groups", "claims", "time order")


def sound_frame(kind, seed, rows=1000):
    """One in which no segment is at fault, with the setup that it needs."""
    draws = np.random.default_rng(seed)
    frame = frame_of(draws.normal(size=(rows, 3)).round(2), y=0)
    frame["town"] = draws.choice(list("abc"), rows)
    signal = frame.x0 + np.where(frame.town == "a", 2, 0)
    if kind == "prices":
        prices = np.exp(10 + signal / 2 + draws.normal(0, 0.2, rows))
        return frame.assign(y=prices), {"log_target": True}
    if kind == "groups":
        shop = draws.integers(50, size=rows)
        y = signal + draws.normal(size=50)[shop] + draws.normal(0, 0.3, rows)
        return frame.assign(shop=shop, x1=draws.normal(size=50)[shop], y=y), {"group": "shop"}
    if kind == "claims":
        years = draws.lognormal(0, 1, rows)
        return frame.assign(years=years, y=draws.poisson(0.1 * years)), {"exposure": "years"}
    if kind == "time order":
        noise = np.convolve(draws.normal(size=rows), np.ones(5) / 2, mode="same")
        setup = {"time": "day", "roles": {"day": "ignored"}}
        return frame.assign(day=np.arange(rows), y=signal + noise), setup
    frame["y"] = draws.random(rows) < 1 / (1 + np.exp(2.5 - signal))
    if kind == "weights":
        return frame.assign(w=draws.lognormal(0, 1.2, rows)), {"weight": "w"}
    return frame, {}


def on_coin_flips(design, seed):
    return train(coin_flips(600, seed), design)


def on_sound_frame(kind, seed):
    frame, setup = sound_frame(kind, seed)
    return train(frame, LINEAR, **setup)


def flipped(rows, classes, seed):
    frame = planted_frame(rows, classes, seed)
    return train(frame, LINEAR), (frame.plan == "monthly") & (frame.age > 60)


def shifted(seed):
    """A tenth of the rows lie higher, by the noise's standard deviation."""
    frame, _ = sound_frame("base rates", seed, rows=2000)
    is_planted = (frame.town == "b") & (frame.x2 > 0.5)
    noise = np.random.default_rng([seed, 1]).normal(size=len(frame))
    return train(frame.assign(y=frame.x0 + noise + is_planted), LINEAR), is_planted


def is_found(run, is_planted):
    """Whether a spot and the planted rows share more than half of all their rows."""
    planted = set(np.flatnonzero(is_planted))
    found = [set(spot.table_rows) for spot in weak_spots(run).spots]
    return any(2 * len(rows & planted) > len(rows | planted) for rows in found)


def segments():
    designs = {"linear": LINEAR, "forest": FOREST, "neighbours": block("knn")}
    sound = {f"coin flips, {name}": partial(on_coin_flips, each) for name, each in designs.items()}
    sound |= {kind: partial(on_sound_frame, kind) for kind in SOUND_KINDS}
    print(f"| No fault | False alarms in {TABLES} tables |\n|---|---|")
    for name, make in sound.items():
        alarms = sum(bool(weak_spots(make(seed)).spots) for seed in range(TABLES))
        print(f"| {name} | {alarms} |", flush=True)

    faults = {
        f"reversed, {target}, {rows:,} rows": partial(flipped, rows, classes)
        for classes, target in ((2, "two classes"), (3, "three classes"), (0, "a number"))
        for rows in (300, 1500)
    }
    faults["shifted, a number, 2,000 rows"] = shifted
    print(f"\n| Fault in a tenth of the rows | Found in {TABLES} tables |\n|---|---|")
    for name, make in faults.items():
        found = sum(is_found(*make(seed)) for seed in range(TABLES))
        print(f"| {name} | {found} |", flush=True)
