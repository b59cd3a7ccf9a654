"""Whom to act on: what the likeliest rows hold, and how far down it pays to go."""

from __future__ import annotations

from dataclasses import replace

from workbench.controller.trainer import Trainer
from workbench.model.insight.target import target_of
from workbench.model.insight.use.campaign import Campaign, plan_campaign
from workbench.model.insight.use.campaign_wording import (
    advice_in_words,
    outcome_in_words,
    ranking_in_words,
)
from workbench.model.insight.use.ranking import Ranking, ranking_of
from workbench.model.problem.stakes import Stakes
from workbench.model.training.run import Run
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.use.campaign_plots import draw_gains, draw_lift, draw_profit
from workbench.ui.panels.use.stakes_controls import StakesControls
from workbench.ui.views.plots.plot import Plot
from workbench.ui.widgets import boxed, button, column, label, row
from workbench.ui.widgets.switch import Switch

NEEDS_TWO_CLASSES = "This is for a yes/no question. Choose a target with two classes."
ASK_FOR_STAKES = (
    "To see how many to act on, enter what a hit is worth and what an action costs, "
    "or a head count."
)
ASK_FOR_COST = "A budget needs what an action costs."
THRESHOLD_HINT = "So that exports and scored files predict a hit from this chance up"


def _plan(run: Run, stakes: Stakes) -> tuple[Ranking, Campaign | None]:
    ranking = ranking_of(run)
    return ranking, plan_campaign(ranking, stakes)


class CampaignPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.controls = StakesControls(self.session)
        self.advice = label("", "heading", wrap=True)
        self.outcome = label("", wrap=True)
        self.gains = Plot("Gains", self)
        self.lift = Plot("Lift", self)
        self.profit = Plot("Profit", self)
        self.shown = Switch({"gains": "Gains", "lift": "Lift"}, self._arrange_plots)
        self.make_list = button(
            "Make the list", lambda: self.view_requested.emit("list"), "primary"
        )
        self.set_threshold = button(
            "Use as the threshold", self._set_threshold, "link", hint=THRESHOLD_HINT
        )
        self.campaign: Campaign | None = None
        self._planning = self.background()
        self._drawn = Watch()
        plots = boxed(row((self.gains, 1), (self.lift, 1), (self.profit, 1)))
        layout = column(
            self.controls.layout,
            self.advice,
            self.outcome,
            (plots, 1),
            row(self.shown, None, self.set_threshold, self.make_list),
            spacing=5,
        )
        self.fill(layout, trainer.run_changed, trainer.began, self.session.edited)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained("whom to act on, and what that would earn")
        if len(target_of(run).class_names) != 2:
            return NEEDS_TWO_CLASSES
        self.controls.refresh()
        stakes = self.controls.stakes
        if self._drawn.changed(run, stakes):
            self._planning.follow(lambda: _plan(run, stakes), lambda plan: self._show(*plan))
        return None

    def _show(self, ranking: Ranking, campaign: Campaign | None) -> None:
        self.campaign = campaign
        stakes = self.controls.stakes
        if campaign is None:
            advice = ranking_in_words(ranking)
            outcome = ASK_FOR_STAKES
        else:
            advice = advice_in_words(campaign)
            outcome = outcome_in_words(campaign)
        if stakes.budget is not None and not stakes.action_cost:
            outcome = f"{outcome} {ASK_FOR_COST}"
        self.advice.setText(advice)
        self.outcome.setText(outcome)
        self.set_threshold.setVisible(campaign is not None and campaign.rows > 0)
        draw_gains(self.gains, ranking, campaign)
        draw_lift(self.lift, ranking)
        if campaign is not None and campaign.profit is not None:
            draw_profit(self.profit, campaign, campaign.profit)
        self._arrange_plots()

    def _arrange_plots(self) -> None:
        """There is room for two."""
        has_profit = self.campaign is not None and self.campaign.profit is not None
        self.profit.setVisible(has_profit)
        self.shown.setVisible(has_profit)
        self.gains.setVisible(not has_profit or self.shown.value == "gains")
        self.lift.setVisible(not has_profit or self.shown.value == "lift")

    def _set_threshold(self) -> None:
        design = self.session.design
        if self.campaign is None or design.root is None:
            return
        decision = replace(design.decision, threshold=self.campaign.least_chance, tuned=False)
        value = self.campaign.stakes.hit_value
        cost = self.campaign.stakes.action_cost
        if value and cost and value > cost:
            decision = replace(decision, miss_cost=value - cost, false_alarm_cost=cost)
        self.session.edit_design("Change the threshold", replace(design, decision=decision))
        self.view_requested.emit("cut_off")
