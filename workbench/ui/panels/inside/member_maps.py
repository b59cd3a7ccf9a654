"""Members' maps: each member's answers beside the vote's, and one row through every rule."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.plane import Plane
from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.inside.vote_answers import curve_at_dots, member_shares, vote_answer
from workbench.runtime.answer import Array
from workbench.runtime.nodes import Node
from workbench.runtime.nodes.vote import VoteNode
from workbench.ui import theme
from workbench.ui.panels.inside.base import PlanePanel
from workbench.ui.panels.inside.thumbnails import MOST_THUMBNAILS, Thumbnails, member_colour
from workbench.ui.panels.inside.worked_row import ONE_CLASS, WorkedRowView
from workbench.ui.panels.panel import Watch
from workbench.ui.views.plots.answer_map import AnswerMap, Shade, Stage
from workbench.ui.widgets import ElidedLabel, boxed, column, label, row

MOST_CURVES = 8  # of members, over the vote's own
NOT_YET = "The vote is shown when all of its members are trained, and its weights are known."
ONE_COLUMN_MOVES = "With the other columns held, curves can miss the dots."
AT_DOTS = "Its mean for the dots there"
SHADING = "Deeper shade is surer."


@dataclass(frozen=True, eq=False, kw_only=True)
class VoteMaps:
    subject: Subject
    stage: Stage
    by_node: Mapping[Node, Shade]  # of the members that are trained
    vote: Shade | None
    vote_at_dots: Array | None

    def of_member(self, position: int) -> Shade | None:
        node = self.subject.members[position].node
        return None if node is None else self.by_node[node]


def _vote_maps(subject: Subject, stage: Stage, earlier: VoteMaps | None) -> VoteMaps:
    """Another weight or rule asks no member again."""
    X = stage.plane.X
    known = earlier.by_node if earlier is not None and earlier.stage is stage else {}
    by_node = {}
    answers = []
    for member in subject.members:
        if member.node is not None:
            by_node[member.node] = known.get(member.node) or stage.shade(member.answer(X))
            answers.append(by_node[member.node].surface.answer)
    vote = None if subject.node is None else stage.shade(vote_answer(subject, X, answers))
    return VoteMaps(
        subject=subject,
        stage=stage,
        by_node=by_node,
        vote=vote,
        vote_at_dots=curve_at_dots(subject, stage.plane),
    )


class MemberMapsPanel(PlanePanel):
    shows = "each member's answers beside the vote's"
    waits_for_node = False
    chooser_width = 12

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.maps: VoteMaps | None = None
        self.row = WorkedRowView(self, in_full=False)
        self.thumbnails = Thumbnails(self)
        self.map = AnswerMap("The vote", self)
        self.rule = ElidedLabel("", "muted")
        self._shading = self.background()
        self._maps_asked = Watch()
        self._maps_shown = Watch()
        self._curves_named = Watch()

        head = row(label("The vote", "heading"), (self.rule, 1))
        vote = column(head, (self.map, 1), spacing=0)
        maps = column((row((self.thumbnails.widget, 26), (vote, 74)), 1), self.note, spacing=0)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(boxed(maps))
        halves.addWidget(self.row.widget)
        halves.setSizes([7_300, 2_700])
        self.fill(column(halves))

    def selected_rows(self) -> Array:
        """The maps ring the row that is worked, even if it only stands in for a selection."""
        return self.row.rows

    def on_rows_selected(self, slot: Callable[[], object]) -> None:
        super().on_rows_selected(slot)
        self.row.example_found.connect(slot)

    def draw_stage(self, subject: Subject, stage: Stage) -> str | None:
        if subject.node is not None and not isinstance(subject.node, VoteNode):
            return ONE_CLASS
        if self._maps_asked.changed(subject, stage):
            work = partial(_vote_maps, subject, stage, self.maps)
            self._shading.follow(work, self._take_maps)
        self.row.follow(subject)
        if not self.thumbnails.grow_towards(len(subject.members)):
            self.invalidate()
        elif self._is_of(subject):
            self._show_maps()
            return None
        return "Asking the members…"

    def _is_of(self, subject: Subject) -> bool:
        """While a slider moves, late maps are better than none; another vote's are not."""
        return self.maps is not None and self.maps.subject.is_same_block_as(subject)

    def _take_maps(self, maps: VoteMaps) -> None:
        self.maps = maps
        self.invalidate()

    def _show_maps(self) -> None:
        maps = self.maps
        assert maps is not None
        if self._maps_shown.changed(maps):
            self._show_vote(maps)
        for position, thumbnail in enumerate(self.thumbnails.shown):
            is_new_stage = thumbnail.map.stage is not maps.stage
            thumbnail.show(maps.stage, maps.of_member(position), colour=member_colour(position))
            if is_new_stage:  # that is slow, so the window gets a turn before the next
                self.invalidate()
                return

    def _show_vote(self, maps: VoteMaps) -> None:
        subject = maps.subject
        titles = [member.title for member in subject.members]
        self.thumbnails.name(titles, self._captions(subject))
        self.map.show_stage(maps.stage, afresh=self._curves_named.changed(titles))
        self.map.title = f"{subject.title}: its answers"
        if maps.vote is None:
            self.map.show_shade(None)
        if maps.stage.plane.is_curve:
            self._show_member_curves(maps, titles[:MOST_CURVES])
        if maps.vote is not None:
            self.map.show_shade(maps.vote, name="The vote")
        if maps.vote_at_dots is not None:
            colour = theme.colours.error
            self.map.show_curve(maps.vote_at_dots, name=AT_DOTS, colour=colour, width=2.5)
        self.rule.setText(self._rule_in_words(subject, maps.stage.plane))

    def _show_member_curves(self, maps: VoteMaps, titles: list[str]) -> None:
        for position, title in enumerate(titles):
            shade = maps.of_member(position)
            if shade is not None:
                self.map.show_curve(shade.surface.curve, name=title, colour=member_colour(position))

    @staticmethod
    def _captions(subject: Subject) -> list[str]:
        shares = member_shares(subject)
        if shares is None:
            return ["training…" if member.node is None else "" for member in subject.members]
        are_equal = len(set(shares)) == 1
        return ["" if are_equal else f"{share:.0%}" for share in shares]

    @staticmethod
    def _rule_in_words(subject: Subject, plane: Plane) -> str:
        words = NOT_YET if subject.node is None else subject.node.describe()
        if subject.node is not None and subject.n_classes:
            words += f" {SHADING}"
        if plane.is_curve and plane.held:
            words += f" {ONE_COLUMN_MOVES}"
        if len(subject.members) > MOST_THUMBNAILS:
            words += f" The first {MOST_THUMBNAILS} of {len(subject.members)} members have a map."
        return words
