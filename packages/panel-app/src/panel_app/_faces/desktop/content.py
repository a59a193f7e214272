"""What the card in focus says, between its title and its buttons."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QVBoxLayout, QWidget

from hook_core.display import one_line
from panel_app._faces.colours import Colours
from panel_app._faces.desktop.controls import Clickable, button, column, fill
from panel_app._faces.desktop.look import CARD_TEXT_WIDTH, COMMAND, font
from panel_app._faces.desktop.text import Paragraph, Prose, Run
from panel_app._model.body import Line
from panel_app._model.queue import Entry
from panel_app._model.wording import Remark, option_sign, remarks

_WIDTH = CARD_TEXT_WIDTH - 8
"""Leaves room for a scroll bar."""


def card_content(
    entry: Entry, colours: Colours, unfold: Callable[[], None], pick: Callable[[int], None]
) -> QWidget:
    parts = list(_options(entry, colours, pick))
    if entry.card.body.text or entry.card.caption:
        parts.append(column(_code(entry, colours, unfold), 0, (0, 8, 0, 6), "well"))
    if said := list(remarks(entry)):
        parts.append(_remarks(said, colours))
    return column(parts, 6)


def rule_text(lead: str, rules: Sequence[str], colours: Colours) -> QWidget:
    runs = [Run(lead, colours.faint, font(12))]
    for rule in rules:
        runs += [Run("  ", colours.faint), Run(rule, colours.text, font(11, mono=True))]
    return Prose([Paragraph(runs)], _WIDTH)


def _code(entry: Entry, colours: Colours, unfold: Callable[[], None]) -> Iterator[QWidget]:
    if caption := entry.card.caption:
        heading = Paragraph([Run(caption, colours.text, font(12, 600, mono=True))])
        yield column([Prose([heading], _WIDTH, 10)], margins=(0, 0, 0, 4))
    if entry.card.body.text:
        folded = entry.card.body.fold(entry.unfolded)
        yield Prose([_line(line, colours) for line in folded.head], _WIDTH, 10)
        if folded.hidden:
            yield button(f"Show {folded.hidden}", unfold, "fold", f"{COMMAND}O")
            yield Prose([_line(line, colours) for line in folded.tail], _WIDTH, 10)


def _line(line: Line, colours: Colours) -> Paragraph:
    changed = next((style for _, style in line if style in ("added", "removed")), None)
    runs = [
        Run(text, ink, font(12, mono=True), "" if style == changed else behind)
        for text, style in line or ((" ", "plain"),)
        for ink, behind in (colours.ink(style),)
    ]
    return Paragraph(runs, colours.ink(changed)[1], 14) if changed else Paragraph(runs)


def _remarks(said: Sequence[Remark], colours: Colours) -> QWidget:
    """The leads stand in a column of their own."""
    metrics = QFontMetrics(font(12, 600))
    indent = max(metrics.horizontalAdvance(remark.lead) for remark in said) + 12
    parts = [Prose([_remark(remark, indent, colours)], _WIDTH) for remark in said]
    return column(parts, 4, (0, 3, 0, 0))


def _remark(remark: Remark, indent: int, colours: Colours) -> Paragraph:
    if not remark.lead:
        return Paragraph([Run(remark.text, colours.text)])
    ink = colours.tone(remark.tone) if remark.tone else colours.text
    runs = [
        Run(text, colours.text, font(11, mono=True)) if code else Run(text, colours.faint, font(12))
        for text, code in remark.pieces
    ]
    return Paragraph([Run(f"{remark.lead}\t", ink, font(12, 600)), *runs], hanging=indent, led=True)


def _options(entry: Entry, colours: Colours, pick: Callable[[int], None]) -> Iterator[QWidget]:
    choices = entry.choices
    for number, (question, option) in enumerate(choices.options):
        if option is question.options[0]:
            asked = Run(one_line(question.text, 1000), colours.text, font(13, 500))
            yield Prose([Paragraph([asked])], _WIDTH)
        picked = number in choices.picked
        sign = option_sign(choices, number)
        label = [
            Run(f"{sign}  ", colours.accent if picked else colours.faint, font(13, mono=True)),
            Run(one_line(option.label), colours.text, font(13, 600)),
            Run(f"   {one_line(option.description, 400)}", colours.faint, font(12)),
        ]
        made = Clickable(partial(pick, number), "option")
        made.setStyleSheet(
            f"#option {{ background: {colours.marked if picked else colours.well};"
            f"border: 1px solid {colours.faint if number == choices.cursor else 'transparent'};"
            "border-radius: 8px; }"
        )
        text = Prose([Paragraph(label, hanging=39)], _WIDTH - 22)
        fill(QVBoxLayout(made), [text], 0, (10, 7, 10, 5))
        yield made
