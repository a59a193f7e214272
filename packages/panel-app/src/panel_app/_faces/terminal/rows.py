"""The list under the cards: the sessions and the latest answers, or else the settings."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text
from textual.containers import VerticalScroll

from panel_app._faces.colours import Colours
from panel_app._faces.terminal.text import KeepingTheEnd, labelled, spread, tagged
from panel_app._faces.terminal.widgets import Plain
from panel_app._model.panel import Panel
from panel_app._model.sessions import SessionLine
from panel_app._model.settings import Switch
from panel_app._model.tones import Tag
from panel_app._model.view import RecentLine, View

_ONE_LINE = "one line"
_INDENT = (0, 0, 0, 2)
_SWITCH_LABEL_WIDTH = 22


@dataclass(frozen=True, slots=True)
class _Row:
    content: RenderableType
    shape: object
    """All that its height depends on. A row whose shape stays needs no new layout."""
    classes: str = "row"
    act: Callable[[], object] | None = None


class Rows(VerticalScroll, can_focus=False):
    """It keeps its widgets and changes what they show, since mounting one takes a frame."""

    def __init__(self, panel: Panel, colours: Colours) -> None:
        super().__init__()
        self._panel = panel
        self._colours = colours
        self._slots: list[Plain] = []
        self._rows: list[_Row] = []
        self._drawn: object = None
        self._followed: object = None

    def show_view(self, view: View) -> None:
        minute = self._panel.surroundings.minute
        state = view.sessions, view.cursor, view.report, view.settings, view.recent, minute
        if state == self._drawn:
            return
        self._drawn = state
        self._show(list(self._settings(view) if view.settings else self._sessions(view)))
        if view.cursor != self._followed:
            self._followed = view.cursor
            self.call_after_refresh(self._scroll_to_selected)

    def _show(self, rows: list[_Row]) -> None:
        missing = [Plain() for _ in range(len(rows) - len(self._slots))]
        self._slots += missing
        self.mount_all(missing)
        for slot, row, before in zip_longest(self._slots, rows, self._rows):
            if row is None:
                slot.show(None)
                continue
            slot.act = row.act
            if before is None or before.classes != row.classes:
                slot.set_classes(row.classes)
            if before is None or before.shape != row.shape:
                slot.show(row.content)
            else:
                slot.update(row.content, layout=False)
        self._rows = rows

    def _scroll_to_selected(self) -> None:
        for slot in self._slots:
            if slot.display and slot.has_class("selected"):
                self.scroll_to_widget(slot, animate=False)
                return
        self.scroll_home(animate=False)

    def _sessions(self, view: View) -> Iterator[_Row]:
        for group, sessions in view.groups.items():
            yield _Row(Text(group.value), _ONE_LINE, "heading")
            for session in sessions:
                yield _Row(
                    _session(session, view, self._colours),
                    (session, view.report if session.id == view.cursor.opened else None),
                    "row selected" if session.id == view.cursor.session else "row",
                    partial(self._panel.toggle_report, session.id),
                )
        if view.recent:
            yield _Row(Text("Answered here"), _ONE_LINE, "heading")
        for line in view.recent:
            yield _Row(_recent(line, self._colours), _ONE_LINE)

    def _settings(self, view: View) -> Iterator[_Row]:
        for group in view.settings:
            yield _Row(Text(group.heading), _ONE_LINE, "heading")
            for switch in group.switches:
                yield _Row(
                    _switch(switch, self._colours),
                    _ONE_LINE,
                    "row selected" if switch is view.selected_switch else "row",
                    partial(self._panel.flip, switch),
                )


def _session(session: SessionLine, view: View, colours: Colours) -> RenderableType:
    title = Text.assemble(("● ", colours.tone(session.status.tone)), (session.title, "bold"))
    where_and_when = Text(session.where_and_when(time.time()), colours.faint)
    words = Text(session.words, colours.faint)
    if session.status.text:
        words = Text.assemble(tagged(session.status, colours), "  ", words)
    details: list[RenderableType] = [spread(words)] if words else []
    if session.receipt or session.pulls:
        receipt = _receipt(session.receipt, colours) if session.receipt else Text()
        pulls = Text("  ").join(tagged(pull, colours) for pull in session.pulls)
        details.append(spread(receipt, pulls))
    if session.id == view.cursor.opened:
        details.append(Padding(_report(view, colours), (1, 0)))
    return Group(spread(title, where_and_when), Padding(Group(*details), _INDENT))


def _receipt(receipt: Tag, colours: Colours) -> Text:
    mark, words = receipt.mark_and_words
    return Text.assemble((f"{mark} ".lstrip(), f"bold {colours.tone(receipt.tone)}"), words)


def _report(view: View, colours: Colours) -> RenderableType:
    grid = labelled()
    for line in view.report:
        ink = colours.tone(line.tone) if line.tone else colours.text
        grid.add_row(Text(line.label, colours.faint), Text(line.text, ink))
    return grid


def _recent(line: RecentLine, colours: Colours) -> RenderableType:
    lead = Text.assemble(tagged(line.answer, colours), "  ")
    return spread(KeepingTheEnd(lead, line.summary), Text(line.where_and_when, colours.faint))


def _switch(switch: Switch, colours: Colours) -> RenderableType:
    sign = ("■ on   ", colours.accent) if switch.on else ("□ off  ", colours.faint)
    label = switch.label.ljust(_SWITCH_LABEL_WIDTH)
    return spread(Text.assemble(sign, label, (switch.detail, colours.faint)))
