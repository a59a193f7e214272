"""The panel's words as Rich text. Styles are attached to strings, so no markup is ever read."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.style import Style
from rich.table import Table
from rich.text import Text

from hook_core.display import age, one_line
from panel_app._faces.colours import Colours
from panel_app._model.body import Line
from panel_app._model.queue import Action, Decision, Entry
from panel_app._model.wording import DONE, SessionLine, alarm, option_sign, remarks


@dataclass(frozen=True, slots=True)
class _KeepingTheEnd:
    """One line that gives way in the middle of `summary`, since a command's end matters most."""

    lead: Text
    summary: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room, summary = options.max_width - self.lead.cell_len, self.summary
        if 4 < room < cell_len(summary):
            end = set_cell_size(summary[::-1], room // 2)[::-1]
            summary = f"{set_cell_size(summary, room - room // 2 - 1)}…{end}"
        yield Text.assemble(self.lead, summary)


def spread(left: RenderableType, right: Text) -> Table:
    """One line. The left gives way with a `…`."""
    grid = Table.grid(expand=True, padding=(0, 0, 0, 1))
    grid.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    grid.add_column(no_wrap=True)
    grid.add_row(left, right)
    return grid


def title(entry: Entry, c: Colours) -> RenderableType:
    name = Text.assemble((entry.card.title, "bold"), (f"  {entry.card.whereabouts}", c.faint))
    return spread(name, _badges(entry, c))


def closed_card(entry: Entry, c: Colours) -> RenderableType:
    card = entry.card
    lead = Text.assemble((card.title, "bold"), (f"  {card.place}  ", c.faint))
    return spread(_KeepingTheEnd(lead, card.summary), _badges(entry, c))


def code(lines: Sequence[Line], c: Colours, caption: str = "") -> RenderableType:
    """A table, because only its rows carry a colour to the right edge."""
    grid = Table.grid(expand=True, padding=(0, 1), pad_edge=True)
    grid.add_column(overflow="fold", ratio=1)
    if caption:
        grid.add_row(Text(caption, "bold"))
    for line in lines:
        changed = next((style for _, style in line if style in ("added", "removed")), None)
        text = Text.assemble(*((words, _style(*c.ink(style))) for words, style in line))
        grid.add_row(text, style=_style("", c.ink(changed)[1]) if changed else None)
    return grid


def under_content(entry: Entry, c: Colours) -> RenderableType | None:
    """The leads stand in a column of their own."""
    said, grid = list(remarks(entry)), Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for remark in (remark for remark in said if remark.lead):
        ink = c.tone(remark.tone) if remark.tone else c.text
        pieces = ((text, c.text if code else c.faint) for text, code in remark.pieces)
        grid.add_row(Text(remark.lead, f"bold {ink}"), Text.assemble(*pieces))
    own_words = (Text(remark.text) for remark in said if not remark.lead)
    return Group(*own_words, grid) if said else None


def options(entry: Entry, c: Colours) -> Text:
    choices, lines = entry.choices, []
    for number, (question, option) in enumerate(choices.options):
        if option is question.options[0]:
            lines.append(Text(one_line(question.text, 1000)))
        line = Text.assemble(
            ("› " if number == choices.cursor else "  ", c.accent),
            (option_sign(choices, number), c.accent if number in choices.picked else c.faint),
            (f" {one_line(option.label)}", "bold"),
            (f"  {one_line(option.description, 400)}", c.faint),
        )
        line.stylize(Style(meta={"option": number}))
        lines.append(line)
    return Text("\n").join(lines)


def rules(entry: Entry, c: Colours) -> Text:
    offers = (
        (Action.ALWAYS_ALLOW, "Always allow adds", entry.card.allow_rules),
        (Action.ALWAYS_DENY, "Alt+D always denies", entry.card.deny_rules),
    )
    lines = [
        Text.assemble((f"{lead}  ", c.faint), "  ".join(named))
        for action, lead, named in offers
        if entry.can(action)
    ]
    return Text("\n").join(lines)


def lists(sessions: Sequence[SessionLine], recent: Sequence[Decision], c: Colours) -> Group:
    parts: list[RenderableType] = []
    if sessions:
        parts.append(Text("\nSessions", f"bold {c.faint}"))
        parts += (line for session in sessions for line in _session(session, c))
    if recent:
        parts.append(Text("\nRecent", f"bold {c.faint}"))
    for decision in recent:
        label, tone = DONE[decision.action]
        lead = Text.assemble((f"{label}  ", c.tone(tone)))
        when = Text(f"{decision.project} · {age(time.time() - decision.at)}", c.faint)
        parts.append(spread(_KeepingTheEnd(lead, decision.summary), when))
    return Group(*parts)


def _session(line: SessionLine, c: Colours) -> Iterator[RenderableType]:
    tone = c.tone(line.tone)
    left = Text.assemble(("● ", tone), line.name, (f"  {line.branch}", c.faint))
    pulls = [(f"{text}  ", c.tone(pull_tone)) for text, pull_tone in line.pulls]
    yield spread(left, Text.assemble(*pulls, (line.state, tone)))
    if line.detail:
        yield spread(Text(f"  {line.detail}", c.faint), Text())


def _badges(entry: Entry, c: Colours) -> Text:
    risk = f" {alarm(entry)} " if alarm(entry) else ""
    tool = f" {entry.card.badge} ", _style(c.faint, c.hover)
    return Text.assemble((risk, _style(c.bad, c.removed)), " ", tool)


def _style(ink: str, behind: str) -> Style:
    return Style(color=ink or None, bgcolor=behind or None)
