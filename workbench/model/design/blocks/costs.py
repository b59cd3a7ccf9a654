"""Seconds for one fit of each kind of block, on one core and to within a few times.

Each function takes the block's settings, the size of the data, and the seconds for one fit of its
members. The factors are seconds per unit of the work beside them.
"""

from __future__ import annotations

import math

from workbench.model.design.blocks.spec import Settings, Size


def tree(settings: Settings, size: Size, _member_seconds: float) -> float:
    full_depth = math.log2(size.rows + 1) + 2
    depth = min(settings.get("max_depth") or math.inf, full_depth)
    return 1e-4 + 7e-9 * size.rows * _columns_per_split(settings, size) * depth


def _columns_per_split(settings: Settings, size: Size) -> float:
    drawn = settings.get("max_features") or 1.0
    if isinstance(drawn, str):
        return size.columns**0.5
    is_share = drawn <= 1
    return drawn * size.columns if is_share else drawn


def linear(_settings: Settings, size: Size, _member_seconds: float) -> float:
    return 5e-3 + 4e-8 * size.rows * size.columns * size.classes


def neighbours(_settings: Settings, size: Size, _member_seconds: float) -> float:
    per_pair_of_rows = 5e-10 + 1e-11 * size.columns
    return 5e-3 + size.rows**2 * per_pair_of_rows


def naive_bayes(_settings: Settings, size: Size, _member_seconds: float) -> float:
    return 3e-8 * size.rows * size.columns


def support_vectors(settings: Settings, size: Size, _member_seconds: float) -> float:
    n_fits = 3 if size.classes > 1 else 1  # calibration refits it
    if settings["kernel"] == "linear":
        return n_fits * 1e-7 * size.rows * size.columns * size.classes
    per_pair_of_rows = 1e-8 + 6e-10 * size.columns
    return n_fits * size.rows**2 * per_pair_of_rows


def network(settings: Settings, size: Size, _member_seconds: float) -> float:
    passes = min(settings["max_iter"], 50)  # it usually stops early
    per_row = 2e-6 + 3e-8 * sum(settings["hidden_layer_sizes"])
    return passes * size.rows * per_row


def tabular_net(settings: Settings, size: Size, _member_seconds: float) -> float:
    units = settings["units"]
    weights = units * (4 * size.columns + units * (settings["layers"] - 1) + size.classes)
    per_row = 1e-10 * weights + 3e-9 * units * settings["layers"] + 2e-8 * size.columns
    usual_passes = min(25, max(4, 128_000 // size.rows))
    per_pass = 1e-4 + size.rows * per_row
    setting_up = size.columns * (1e-3 + 1e-7 * size.rows)
    return setting_up + (settings["passes"] or usual_passes) * per_pass


def derived_features(settings: Settings, size: Size, member_seconds: float) -> float:
    """The member reads more columns. The search is left out, since blocks share it."""
    usual_booster = {"n_estimators": 300, "max_depth": 6}
    alone = member_seconds or gradient_boosting(usual_booster, size, 0)
    return alone * (1 + settings["arithmetic"] / (size.columns + 5))


def bagging(settings: Settings, size: Size, member_seconds: float) -> float:
    per_copy = member_seconds or tree({}, size, 0)
    return settings["n_estimators"] * per_copy


def extra_trees(settings: Settings, size: Size, _member_seconds: float) -> float:
    return settings["n_estimators"] * tree(settings, size, 0)


def random_forest(settings: Settings, size: Size, _member_seconds: float) -> float:
    share_of_rows_in_a_bag = 0.6
    return share_of_rows_in_a_bag * settings["n_estimators"] * tree(settings, size, 0)


def adaboost(settings: Settings, size: Size, member_seconds: float) -> float:
    per_cell = 2e-9 if size.classes == 2 else 2e-8  # of the default tree
    per_round = member_seconds or size.rows * size.columns * per_cell
    return settings["n_estimators"] * per_round


def gradient_boosting(settings: Settings, size: Size, _member_seconds: float) -> float:
    trees_per_round = size.classes if size.classes > 2 else 1
    depth = min(settings["max_depth"] or 10, 12)  # deeper levels hold few rows
    leaves = min(2**depth, settings.get("max_leaf_nodes") or math.inf, 2 + size.rows / 15)
    per_column = 5e-7 * leaves + 5e-10 * size.rows * depth
    return settings["n_estimators"] * trees_per_round * (1e-4 + size.columns * per_column)


def library_booster(settings: Settings, size: Size, member_seconds: float) -> float:
    return 2 * gradient_boosting(settings, size, member_seconds)


def experts(settings: Settings, size: Size, member_seconds: float) -> float:
    fits_per_expert = 20 if settings["specialise"] else 1
    gate_seconds = 3e-7 * size.rows * size.columns
    return member_seconds * fits_per_expert + gate_seconds
