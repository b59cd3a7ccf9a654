"""Every rule: a block's members under other rules and weights, scored from cached answers."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.members import MemberTable, member_table
from workbench.model.insight.inside.rules import RuleLine, RuleTable, as_vote, rule_table
from workbench.model.insight.inside.subject import Subject
from workbench.model.training.run import Run
from workbench.runtime.rules import RULES
from workbench.ui.panels.inside.scored import ScoredPanel
from workbench.ui.panels.inside.sliders import VoteSliders
from workbench.ui.panels.panel import Watch
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import number_field, text_field
from workbench.ui.widgets import column, label, row, section

CAVEAT = "These rows also chose the weights, so each score is a little kind."
NEEDS_TRAINING = (
    "This run is from another version. Press Train to compare rules and to try weights."
)
STOPPED_EARLY = "Training was stopped early. Press Train to finish it, and to compare rules."
WHAT_IS_SEEN = "The same members' held-out answers, combined by each rule. None needs training."
NARROW_WIDTH = 640


def _short(metric_title: str) -> str:
    return metric_title.removesuffix(" accuracy")


def _rule_title(line: RuleLine) -> str:
    return f"{line.title}, on {line.coverage:.0%}" if line.coverage < 1 else line.title


class CombinePanel(ScoredPanel):
    shows = "every voting rule side by side, and to try weights without retraining"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.sentence = label("", wrap=True)
        self.rules = FieldView("Voting rules. Click one, or press Enter, to use it", stretch=0)
        self.rule_names: list[str] = []  # of each line; empty for a stack's or a mixture's own
        self.members = FieldView("Members", stretch=0)
        self.weights = VoteSliders(trainer)
        self.caveat = label(CAVEAT, "muted", wrap=True)
        self._scoring_rules = self.background()
        self._scoring_members = self.background()
        self._tables_drawn = Watch()
        self._members_drawn = Watch()
        self.rules.clicked.connect(self._adopt_rule)
        self.rules.activated.connect(self._adopt_rule)
        rules = section("Rules: click one to use it", (self.rules, 1), self.caveat)
        members = section("Members", (self.members, 1), (self.weights.widget, 1))
        self._halves = row((rules, 11), (members, 9), spacing=12)
        self.fill(column(self.sentence, (self._halves, 1)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        direction = QBoxLayout.Direction
        is_narrow = self.width() < NARROW_WIDTH
        self._halves.setDirection(direction.TopToBottom if is_narrow else direction.LeftToRight)

    def draw_scores(self, subject: Subject, find_run: Callable[[], Run]) -> str | None:
        if self.trainer.stopped_early:
            return STOPPED_EARLY
        self.sentence.setText(f"{WHAT_IS_SEEN} {self.scope_in_words(subject)}")
        self.weights.draw(subject.block.uid)
        if self._tables_drawn.changed(subject, self.trainer.metric):
            self._request_tables(subject, find_run)
        return None

    def _request_tables(self, subject: Subject, find_run: Callable[[], Run]) -> None:
        metric = self.trainer.metric
        cache = self.trainer.cache
        # While a slider moves, late scores are better than none; other members' are not.
        member_uids = [member.block.uid for member in subject.members]
        if self._members_drawn.changed(self.source(), member_uids):
            self._scoring_rules.cancel()
            self._scoring_members.cancel()
            self.rule_names = []
            self.rules.show_items([], 0)
            self.members.show_items([], 0)
            self.caveat.hide()
        self._scoring_rules.follow(lambda: rule_table(find_run(), metric, cache), self._show_rules)
        self._scoring_members.follow(
            lambda: member_table(find_run(), metric, cache), self._show_members
        )

    def _show_rules(self, rules: RuleTable) -> None:
        fields = [text_field("Rule", [_rule_title(line) for line in rules.lines])]
        for name, metric in rules.metrics.items():
            scores = [line.scores[name] for line in rules.lines]
            fields.append(number_field(_short(metric.short_title), scores, metric.show))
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
            "If dropped" if metric.abbreviation else f"{_short(metric.title)} if dropped",
            [members.show_change(line.change_if_dropped) for line in lines],
            right=True,
            hint=hint,
        )
        self.members.show_items([names, dissent, if_dropped], len(lines))

    def _adopt_rule(self) -> None:
        design = self.session.design
        block = design.find(self.subject.block.uid) if self.subject else None
        if self.rules.current is None or block is None or not block.takes_many:
            return
        rule = self.rule_names[self.rules.current]
        if rule:
            edited = as_vote(design, rule, block.uid)
            self.session.edit_design(f"Use the rule {RULES[rule].title}", edited)
