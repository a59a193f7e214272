"""What stands under the cards: the scope, the sessions and the recent decisions."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from hook_core.display import age
from panel_app._faces.colours import Colours
from panel_app._faces.desktop.controls import button, column, row
from panel_app._faces.desktop.icon import Spark
from panel_app._faces.desktop.look import MARGIN, WIDTH, font
from panel_app._faces.desktop.text import Paragraph, Prose, Run, Strip
from panel_app._model.panel import Scope
from panel_app._model.queue import Decision
from panel_app._model.wording import DONE, SessionLine
from panel_app._scope import CHOICES

SIDE = MARGIN + 6


def empty_notice(title: str, detail: str, colours: Colours) -> QWidget:
    lines = [
        Strip(20, [Run(title, colours.text, font(14, 600))]),
        Strip(18, [Run(detail, colours.faint, font(12))]),
    ]
    inner = row([Spark(30, colours.line), column(lines)], 14)
    return column([inner], 0, (18, 20, 14, 20), "empty")


def problem_notice(problem: str, colours: Colours) -> QWidget:
    text = Prose([Paragraph([Run(problem, colours.bad, font(12))])], WIDTH - 2 * SIDE - 8)
    return column([text], 0, (SIDE, 10, SIDE, 0))


def scope_row(scope: Scope, colours: Colours, toggle: Callable[[Scope, str], None]) -> QWidget:
    chips = []
    for choice, tools in CHOICES.items():
        chips.append(
            chip := button(choice, partial(toggle, scope, choice), "chip", ", ".join(tools))
        )
        chip.setCheckable(True)
        chip.setChecked(choice in scope.chosen)
    heading = _heading(f"Ask about in {scope.name}", colours)
    return column([heading, row([*chips, None], 6)], 2, (SIDE, 10, SIDE, 2))


def lists(
    sessions: Sequence[SessionLine], recent: Sequence[Decision], colours: Colours
) -> QWidget | None:
    parts: list[QWidget] = []
    if sessions:
        strips = (strip for session in sessions for strip in _session(session, colours))
        parts.append(column([_heading("Sessions", colours), *strips]))
    if recent:
        strips = (_decision(decision, colours) for decision in recent)
        parts.append(column([_heading("Recent", colours), *strips]))
    return column(parts, 8, (SIDE, 10, SIDE, 0)) if parts else None


def _heading(text: str, colours: Colours) -> QWidget:
    return Strip(22, [Run(text, colours.faint, font(11, 600))])


def _session(line: SessionLine, colours: Colours) -> Iterator[QWidget]:
    tone = colours.tone(line.tone)
    left = [
        Run("●", tone, font(9)),
        Run(line.name, colours.text, font(13, 500)),
        Run(line.branch, colours.faint, font(12)),
    ]
    pulls = [Run(text, colours.tone(t), font(11, 500), colours.hover) for text, t in line.pulls]
    yield Strip(24, left, [*pulls, Run(line.state, tone, font(12))])
    if line.detail:
        detail = Strip(16, [Run(line.detail, colours.faint, font(11, mono=True))])
        yield row([detail], 0, (15, 0, 0, 2))


def _decision(decision: Decision, colours: Colours) -> QWidget:
    label, tone = DONE[decision.action]
    left = [
        Run(label, colours.tone(tone), font(12, 500)),
        Run(decision.summary, colours.text, font(11, mono=True)),
    ]
    when = f"{decision.project} · {age(time.time() - decision.at)}"
    return Strip(22, left, [Run(when, colours.faint, font(12))])
