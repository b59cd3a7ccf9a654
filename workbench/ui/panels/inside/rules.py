"""The Combine panel: other rules, weights and thresholds, re-scored from cached predictions."""

from __future__ import annotations

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.ensemble import Ensemble, ensemble_of
from workbench.model.insight.inside.members import MemberTable, member_table
from workbench.model.insight.inside.rules import RuleLine, RuleTable, as_vote, rule_table
from workbench.model.training.run import Run
from workbench.runtime.rules import RULES
from workbench.ui.panels.inside.decision import DecisionView
from workbench.ui.panels.inside.sliders import VoteSliders
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import text_field
from workbench.ui.widgets import label, row, section

CAVEAT = "These rows also chose the weights, so each score is a little kind."
NEEDS_TRAINING = (
    "This run is from another version. Press Train to compare rules and to try weights."
)
NOTHING_TO_COMBINE = (
    "Put two or more models in a Voting, Stacking or Mixture of experts block to compare ways of "
    "combining them."
)


def _short(metric_title: str) -> str:
    return metric_title.removesuffix(" accuracy")


def _rule_title(line: RuleLine) -> str:
    return f"{line.title}, on {line.coverage:.0%}" if line.coverage < 1 else line.title


class CombinePanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.rules = FieldView("Voting rules. Click one, or press Enter, to use it", stretch=0)
        self.rule_names: list[str] = []  # of each line; empty for a stack's or a mixture's own
        self.members = FieldView("Members", stretch=0)
        self.weights = VoteSliders(trainer)
        self.decision = DecisionView(self)
        self.caveat = label(CAVEAT, "muted", wrap=True)
        self.rules_box = section("Rules: click one to use it", (self.rules, 1), self.caveat)
        self.members_box = section("Members", (self.members, 1), (self.weights.widget, 1))
        self._scoring_rules = self.background()
        self._scoring_members = self.background()
        self._tables_drawn = Watch()
        self._members_drawn = Watch()
        self.rules.clicked.connect(self._adopt_rule)
        self.rules.activated.connect(self._adopt_rule)
        layout = row(
            (self.rules_box, 12), (self.members_box, 10), (self.decision.widget, 11), spacing=12
        )
        self.fill(layout, trainer.run_changed, trainer.began)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained(
                "every voting rule side by side, "
                "and to try weights and thresholds without retraining"
            )
        ensemble = ensemble_of(run)
        self.decision.follow(run, ensemble)
        self.rules_box.setVisible(ensemble.can_recombine)
        self.members_box.setVisible(ensemble.can_recombine)
        if not ensemble.can_recombine:
            return None if self.decision.has_view else NOTHING_TO_COMBINE
        self.weights.draw()
        self._request_tables(run, ensemble)
        return None

    def _request_tables(self, run: Run, ensemble: Ensemble) -> None:
        metric = self.trainer.metric
        cache = self.trainer.cache
        if not self._tables_drawn.changed(run, metric):
            return
        # While a slider moves, late scores are better than none; other members' are not.
        if self._members_drawn.changed(self.source(), ensemble.member_uids):
            self._scoring_rules.cancel()
            self._scoring_members.cancel()
        self._scoring_rules.follow(lambda: rule_table(run, metric, cache), self._show_rules)
        self._scoring_members.follow(lambda: member_table(run, metric, cache), self._show_members)

    def _show_rules(self, rules: RuleTable) -> None:
        fields = [text_field("Rule", [_rule_title(line) for line in rules.lines])]
        for name, metric in rules.metrics.items():
            figures = [metric.show(line.scores[name]) for line in rules.lines]
            fields.append(text_field(_short(metric.title), figures, right=True))
        self.rule_names = [line.rule for line in rules.lines]
        self.caveat.setText(NEEDS_TRAINING if rules.needs_training else CAVEAT)
        self.caveat.setVisible(rules.needs_training or rules.weights_were_searched)
        self.rules.mark_item(rules.line_in_use, len(rules.lines))
        self.rules.show_items(fields, len(rules.lines))

    def _show_members(self, members: MemberTable) -> None:
        lines = members.lines
        metric = members.metric
        names = text_field("Member", [line.title for line in lines])
        dissent = text_field(
            "Disagrees",
            [members.show_dissent(line.dissent) for line in lines],
            right=True,
            hint="How often, or by how much, it differs from another member",
        )
        hint = f"How the ensemble's {metric.title} changes without it"
        if members.is_estimate:
            hint += ". Estimated with a linear final model, since this stack's is slow to train"
        if_dropped = text_field(
            f"{_short(metric.title)} if dropped",
            [members.show_change(line.change_if_dropped) for line in lines],
            right=True,
            hint=hint,
        )
        self.members.show_items([names, dissent, if_dropped], len(lines))

    def _adopt_rule(self) -> None:
        design = self.session.design
        if self.rules.current is None or design.root is None or not design.root.takes_many:
            return
        rule = self.rule_names[self.rules.current]
        if rule:
            self.session.edit_design(f"Use the rule {RULES[rule].title}", as_vote(design, rule))
