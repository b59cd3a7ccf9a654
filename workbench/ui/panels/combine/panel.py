"""The Combine panel: other rules, weights and thresholds, re-scored from cached predictions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QSlider

from workbench.controller.trainer import Trainer
from workbench.evaluation.figures import show_amount
from workbench.evaluation.metrics import METRICS, metrics_for
from workbench.evaluation.results import Result
from workbench.model.design.design import Block
from workbench.model.insight.recombination import (
    MemberWorth,
    as_vote,
    results_by_rule,
    worth_of_members,
)
from workbench.model.training.run import Run
from workbench.runtime.rules import RULES, majority_of
from workbench.ui.panels.combine.decision import DecisionView
from workbench.ui.panels.panel import Panel
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, text_fields
from workbench.ui.widgets import (
    HEAVIEST,
    ElidedLabel,
    boxed,
    label,
    replace_content,
    row,
    scrolling,
    section,
    set_quietly,
    slider,
)


class CombinePanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.rules, self.members = (
            FieldView("Voting rules. Click one, or press Enter, to use it", 0),
            FieldView("Members", 0),
        )
        self.rule_names: list[str] = []
        self.rules.clicked.connect(self._adopt)
        self.rules.activated.connect(self._adopt)
        self.sliders_area, self.decision = scrolling(), DecisionView(self)
        self.sliders: dict[str, QSlider] = {}
        self.updaters: list[Callable[[Block], None]] = []
        self.caveat = label(
            "These rows also chose the weights, so each score is a little kind.", "muted", wrap=True
        )
        self.rules_box = section("Rules: click one to use it", (self.rules, 1), self.caveat)
        self.members_box = section("Members", (self.members, 1), (self.sliders_area, 1))
        layout = row(
            (self.rules_box, 12), (self.members_box, 10), (self.decision.widget, 11), spacing=12
        )
        self.fill(layout, trainer.run_changed, trainer.began)

    def _adopt(self) -> None:
        root = self.session.design.root
        if (
            self.rules.current is not None
            and self.rule_names[self.rules.current]
            and root
            and root.takes_many
        ):
            rule = self.rule_names[self.rules.current]
            self.session.edit_design(
                f"Use the rule {RULES[rule].title}", as_vote(self.session.design, rule)
            )

    def draw(self) -> str | None:
        run, metric, cache = self.trainer.run, self.trainer.metric, self.trainer.cache
        if run is None:
            return self.untrained(
                "every voting rule side by side, and to try weights and thresholds without retraining"
            )
        combining = run.root.fits_members_apart and run.complete
        has_view = self.decision.follow(run)
        self.rules_box.setVisible(combining)
        self.members_box.setVisible(combining)
        if not combining:
            return (
                None
                if has_view
                else (
                    "Put two or more models in a Voting, Stacking or Mixture of experts block to compare ways of "
                    "combining them."
                )
            )
        self._show_sliders(self.session.design.root)
        if self.changed("tables", run, metric):
            if self.changed("source", run.problem, [member.uid for member in run.members]):
                self.forget("rules", "members")
            self.compute(
                "rules",
                lambda: results_by_rule(run, cache),
                partial(self._show_rules, run, metric),
                patient=True,
            )
            self.compute(
                "members",
                lambda: worth_of_members(run, cache),
                partial(self._show_members, run, metric),
                patient=True,
            )
        return None

    def _show_rules(self, run: Run, metric: str, results: dict[str, Result]) -> None:
        used = run.root.settings(run.problem.task).get("rule", "")
        results = (
            results if used else {"": run.result} | results
        )  # a stack or mixture, beside the plain rules
        self.rule_names = rules = list(results)
        names = list(dict.fromkeys([metric, *metrics_for(run.problem.data.n_classes)]))[:3]

        def title(rule: str) -> str:
            share = results[rule].scores.get("coverage", 1)
            return (RULES[rule].title if rule else run.root.spec.name) + f", on {share:.0%}" * (
                share < 1
            )

        cells = [
            [title(rule), *(METRICS[name].show(results[rule].scores[name]) for name in names)]
            for rule in rules
        ]
        titles = [METRICS[name].title.removesuffix(" accuracy") for name in names]
        self.caveat.setVisible(bool(run.root.weights_searched))
        self.rules.items.marked = np.array(rules) == used
        self.rules.show_items(text_fields(["Rule", *titles], cells), len(rules))

    def _show_members(self, run: Run, metric: str, worths: list[MemberWorth]) -> None:
        def differs(at: int) -> str:
            return (
                f"{worths[at].dissent:.1%}"
                if run.problem.data.n_classes
                else show_amount(worths[at].dissent)
            )

        def without(at: int) -> str:
            change = worths[at].if_dropped
            if not change:
                return "–"
            figure = METRICS[metric].show(change[metric], signed=True)
            return f"≈ {figure}" if worths[at].is_estimate else figure

        hint = f"How the ensemble's {METRICS[metric].title} changes without it"
        if any(worth.is_estimate for worth in worths):
            hint += ". Estimated with a linear final model, since this stack's is slow to train"

        fields = [
            Field("Member", lambda at: run.titles[worths[at].block.uid]),
            Field(
                "Disagrees",
                differs,
                right=True,
                hint="How often, or by how much, it differs from another member",
            ),
            Field(
                f"{METRICS[metric].title.removesuffix(' accuracy')} if dropped",
                without,
                right=True,
                hint=hint,
            ),
        ]
        self.members.show_items(fields, len(worths))

    def _show_sliders(self, root: Block | None) -> None:
        vote = root if root and root.kind == "voting" else None
        titles = self.session.design.titles(self.session.task)
        members = (
            [(member.uid, titles[member.uid]) for member in vote.active_members] if vote else []
        )
        counts = vote is not None and vote.params.get("rule") == "k_of_n"
        self.sliders_area.setVisible(vote is not None)
        if vote and self.changed("sliders", vote.uid, members, counts):
            grid, self.updaters, self.sliders = QGridLayout(), [], {}
            grid.setContentsMargins(0, 4, 4, 0)
            if counts:
                self._add_slider(
                    grid,
                    "K",
                    "K: how many must agree",
                    len(members),
                    partial(self._set_k, vote.uid),
                    self._k_of,
                    1,
                )
            for uid, title in members:
                self._add_slider(
                    grid,
                    uid,
                    title,
                    int(100 * HEAVIEST),
                    partial(self._set_weight, vote.uid, uid),
                    partial(self._weight_of, uid),
                    100,
                )
            grid.setRowStretch(grid.rowCount(), 1)
            grid.setColumnStretch(1, 1)
            replace_content(self.sliders_area, boxed(grid))
        for update in self.updaters if vote else ():
            update(vote)  # type: ignore[arg-type]

    def _add_slider(
        self,
        grid: QGridLayout,
        key: str,
        title: str,
        highest: int,
        moved: Any,
        value_of: Callable[[Block], float],
        steps: int,
    ) -> None:
        control, figure, name, at = (
            slider(title, highest, moved),
            label(),
            ElidedLabel(title),
            len(self.sliders),
        )
        with QSignalBlocker(
            control
        ):  # raising its minimum moves it, which is no choice of the user's
            control.setMinimum(int(steps == 1))
        name.setMaximumWidth(160)
        self.sliders[key] = control
        for place, widget in enumerate((name, control, figure)):
            grid.addWidget(widget, at, place)

        def update(vote: Block) -> None:
            set_quietly(control, round(value_of(vote) * steps))
            figure.setText(f"{value_of(vote):.{2 * (steps > 1)}f}")

        self.updaters.append(update)

    def _weight_of(self, uid: str, vote: Block) -> float:
        return self.trainer.shown_weights(vote.uid)[uid]

    def _k_of(self, vote: Block) -> int:
        weights = [self._weight_of(member.uid, vote) for member in vote.active_members]
        return vote.params.get("k") or majority_of(np.array(weights))

    def _set_k(self, vote: str, k: int) -> None:
        self.session.edit_block("Change K", vote, lambda block: block.with_params(k=k), (vote, "k"))

    def _set_weight(self, vote: str, uid: str, hundredths: int) -> None:
        self.session.set_weight(
            uid, hundredths / 100, self.trainer.shown_weights(vote), (uid, "slider")
        )
