"""The gains, the lift and the profit of acting on the likeliest rows."""

from __future__ import annotations

from workbench.model.insight.use.campaign import Campaign, Profit
from workbench.model.insight.use.ranking import Ranking
from workbench.ui import theme
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale

SHARE_OF_ROWS = "Share of rows, likeliest first"


def draw_gains(plot: Plot, ranking: Ranking, campaign: Campaign | None) -> None:
    plot.begin(
        SHARE_OF_ROWS,
        f"Share of “{ranking.hit_name}” found",
        legend=Corner.BOTTOM_RIGHT,
        across_scale=Scale.PERCENT,
        up_scale=Scale.PERCENT,
    )
    plot.line(ranking.row_shares, ranking.hit_shares, theme.SERIES[0], "this model")
    plot.line([0, 1], [0, 1], theme.colours.muted, "at random", dashed=True)
    if campaign is not None:
        plot.marker(campaign.rows / ranking.n_rows)


def draw_lift(plot: Plot, ranking: Ranking) -> None:
    plot.begin(SHARE_OF_ROWS, "Times as many hits as at random", across_scale=Scale.PERCENT)
    gains = ranking.gains()
    shares = [gain.rows for gain in gains]
    plot.line(shares, [gain.lift for gain in gains], theme.SERIES[0], "this model", dots=True)
    plot.line([0, 1], [1, 1], theme.colours.muted, "at random", dashed=True)


def draw_profit(plot: Plot, campaign: Campaign, profit: Profit) -> None:
    curve = profit.curve
    free_corner = Corner.BOTTOM_LEFT if profit.of_acting_on_all < 0 else Corner.BOTTOM_RIGHT
    plot.begin("Rows acted on, likeliest first", "Profit", legend=free_corner)
    plot.band(curve.rows, curve.low, curve.high, theme.SERIES[2], "95% interval")
    plot.line(curve.rows, curve.profit, theme.SERIES[2], "this model")
    ends = [0, campaign.ranking.n_rows]
    plot.line(ends, [0, profit.of_acting_on_all], theme.colours.muted, "at random", dashed=True)
    plot.marker(campaign.rows)
