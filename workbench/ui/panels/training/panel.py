"""The Training panel: error round by round, live."""

from __future__ import annotations

import numpy as np

from workbench.controller.trainer import Trainer
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.diagnostics import error_band
from workbench.model.problem.problem import Problem
from workbench.runtime.answer import Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import ElidedLabel, button, row, section

HELD_OUT, TRAINING, THIRD = theme.SERIES[:3]


class TrainingPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.blocks, self.uids, self.chosen = FieldView("Blocks", stretch=0), [""], ""
        self.errors, self.detail = Plot("Error by round", self), Plot("Training detail", self)
        self.errors_title, self.detail_title = (
            ElidedLabel("", "heading"),
            ElidedLabel("", "heading"),
        )
        self.keep = button(
            "Stop and keep",
            trainer.stop_and_keep,
            hint="Keep the rounds finished so far as a usable model",
        )
        self.detail_box = section(self.detail_title, (self.detail, 1))
        layout = row(
            (section("Blocks", (self.blocks, 1), self.keep), 5),
            (section(self.errors_title, (self.errors, 1)), 8),
            (self.detail_box, 7),
            spacing=12,
        )
        self.blocks.picked.connect(self._pick)
        self.session.block_selected.connect(self._follow_designer)
        self.fill(layout, trainer.run_changed, trainer.progressed, trainer.began)

    def _pick(self) -> None:
        if self.blocks.current is not None:
            self.chosen = self.uids[self.blocks.current]
            self.invalidate()

    def _follow_designer(self) -> None:
        if self.session.selected in self.uids:
            self.chosen = self.session.selected or ""
            self.invalidate()

    def source(self) -> Problem | None:
        live = self.trainer.live
        return live.problem if live and not live.budget else super().source()

    def draw(self) -> str | None:
        live, run = (
            self.trainer.live if self.trainer.live and not self.trainer.live.budget else None,
            self.trainer.run,
        )
        source = live or run
        if source is None or source.design.root is None:
            return self.untrained("training and held-out error, round by round")
        titles, with_curves = (
            source.design.titles(source.problem.task),
            live.lines if live else run.curves if run else {},
        )
        blocks = [
            b
            for b in source.design.root.walk(True)
            if b.uid in with_curves
            or (
                live.planned[b.uid] if live else not b.spec.members and run and b.uid in run.results
            )
        ]
        self.uids = uids = [block.uid for block in blocks] or [source.design.root.uid]
        uid = (
            self.chosen
            if self.chosen in uids
            else next((uid for uid in uids if uid in with_curves), uids[0])
        )
        states = [live.state(each) if live else "Trained" for each in uids]
        names = Field(
            "Block",
            lambda at: titles[uids[at]],
            colour=lambda at: theme.colours.accent if uids[at] == uid else None,
        )
        self.blocks.show_items([names, Field("State", states.__getitem__, width=86)], len(uids))
        self.keep.setVisible(live is not None)
        has_classes = bool(source.problem.data.n_classes)
        count = sum(map(len, live.lines.get(uid, {}).values())) if live else 0
        if self.changed("curves", source, uid, count):
            curves = live.curves(uid) if live else run.curves.get(uid, {}) if run else {}
            curves = {
                split: lines
                for split, lines in curves.items()
                if np.isfinite(lines[:, CurveColumn.TRAINING]).any()
            }
            block = source.design.find(uid)
            step = "Trees or copies" if block and block.spec.group == "Bagging" else "Round"
            self.errors_title.setText(f"{titles[uid]}: error by {'round' if curves else 'fold'}")
            self.errors.begin(
                step if curves else "Fold", "Share of rows missed" if has_classes else "RMSE"
            )
            self._draw_errors(curves)
            if not curves and not live and run and uid in run.results:
                by_fold = run.results[uid].by_fold
                errors = 1 - by_fold["accuracy"] if has_classes else by_fold["rmse"]
                self.errors.points(np.arange(1, len(errors) + 1), errors, HELD_OUT, "held out")
                self.errors.name_ticks(
                    "bottom", [(at + 1, str(at + 1)) for at in range(len(errors))]
                )
            self._draw_detail(curves.get("", next(iter(curves.values()), None)), has_classes)
        return None

    def _draw_errors(self, curves: dict[str, Array]) -> None:
        folds = [
            lines
            for split, lines in curves.items()
            if split and np.isfinite(lines[:, CurveColumn.HELD_OUT]).any()
        ]
        for column, colour, name in (
            (CurveColumn.HELD_OUT, HELD_OUT, "held out"),
            (CurveColumn.TRAINING, TRAINING, "training"),
            (CurveColumn.OUT_OF_BAG, THIRD, "out of bag"),
        ):
            if curves:
                rounds, low, mean, high = error_band(folds or list(curves.values()), column)
                if len(folds) > 1 and column != CurveColumn.OUT_OF_BAG:
                    self.errors.band(rounds, low, high, colour, name)
                self.errors.line(
                    rounds,
                    mean,
                    colour,
                    f"{name}, range of folds"
                    if column == CurveColumn.HELD_OUT and len(folds) > 1
                    else name,
                )

    def _draw_detail(self, lines: Array | None, has_classes: bool) -> None:
        known = lines is not None and bool(
            np.isfinite(lines[0, [CurveColumn.ALPHA, CurveColumn.RESIDUAL_5]]).any()
        )
        self.detail_box.setVisible(known)
        if lines is None or not known:
            return
        rounds = lines[:, CurveColumn.NUMBER]
        if np.isfinite(lines[0, CurveColumn.ALPHA]):
            self.detail_title.setText("Each learner's say and error")
            self.detail.begin("Round", "α, and error")
            self.detail.line(rounds, lines[:, CurveColumn.ALPHA], theme.SERIES[5], "say (α)")
            self.detail.line(rounds, lines[:, CurveColumn.WEIGHTED_ERROR], THIRD, "weighted error")
            return
        lowest, low, middle, high, highest = lines[:, CurveColumn.RESIDUAL_5 :].T
        self.detail_title.setText("Residuals on the training rows")
        self.detail.begin(
            "Round", "1 − probability of the true class" if has_classes else "Actual − predicted"
        )
        self.detail.band(rounds, lowest, highest, HELD_OUT, "90% of rows")
        self.detail.band(rounds, low, high, HELD_OUT, "half of the rows")
        self.detail.line(rounds, middle, HELD_OUT, "median, with 50% and 90%")
