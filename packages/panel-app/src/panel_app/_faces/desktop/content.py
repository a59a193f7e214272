"""What the card in focus says, between its title and its buttons."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.controls import Clickable, button, column, fill
from panel_app._faces.desktop.keys import key_label
from panel_app._faces.desktop.look import CARD_TEXT_WIDTH, SCROLL_BAR, font
from panel_app._faces.desktop.text import Paragraph, Prose, Run
from panel_app._model.body import Line, change_in
from panel_app._model.card_view import OptionLine, QuestionLines, Remark, questions, remarks
from panel_app._model.entry import Entry
from panel_app._model.tones import Tag

_WIDTH = CARD_TEXT_WIDTH - SCROLL_BAR


def card_content(
    entry: Entry, colours: Colours, unfold: Callable[[], None], pick: Callable[[int], None]
) -> QWidget:
    parts: list[QWidget] = []
    for question in questions(entry):
        parts += _question(question, colours, pick)
    if entry.card.body.text or entry.card.caption:
        parts.append(column(_code(entry, colours, unfold), 0, (0, 8, 0, 6), "well"))
    if said := list(remarks(entry)):
        parts.append(_remarks(said, colours))
    return column(parts, 6)


def rule_text(lead: str, rules: Sequence[str], colours: Colours) -> QWidget:
    runs = [Run(lead, colours.faint, font(12))]
    for rule in rules:
        runs += [Run("  ", colours.faint), Run(rule, colours.text, font(11, mono=True))]
    return _footnote(runs)


def caution_text(caution: Tag, colours: Colours) -> QWidget:
    return _footnote([Run(caution.text, colours.tone(caution.tone), font(12))])


def _footnote(runs: Sequence[Run]) -> QWidget:
    return column([Prose([Paragraph(runs)], _WIDTH)], 0, (0, 8, 0, 0))


def _code(entry: Entry, colours: Colours, unfold: Callable[[], None]) -> Iterator[QWidget]:
    if caption := entry.card.caption:
        heading = Paragraph([Run(caption, colours.text, font(12, 600, mono=True))])
        yield column([Prose([heading], _WIDTH, 10)], margins=(0, 0, 0, 4))
    if entry.card.body.text:
        folded = entry.card.body.fold(entry.unfolded)
        yield Prose([_line(line, colours) for line in folded.head], _WIDTH, 10)
        if folded.hidden:
            yield button(f"Show {folded.hidden}   {key_label('ctrl+o')}", unfold, "fold")
            yield Prose([_line(line, colours) for line in folded.tail], _WIDTH, 10)


def _line(line: Line, colours: Colours) -> Paragraph:
    """A changed line of a diff is coloured from edge to edge, and its sign hangs to the left."""
    change = change_in(line)
    runs = []
    for text, style in line or ((" ", "plain"),):
        ink, behind = colours.ink(style)
        runs.append(Run(text, ink, font(12, mono=True), "" if style == change else behind))
    if change:
        _, band = colours.ink(change)
        return Paragraph(runs, band, hanging=14)
    return Paragraph(runs)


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
    runs = [Run(f"{remark.lead}\t", ink, font(12, 600))]
    for text, is_code in remark.pieces:
        if is_code:
            runs.append(Run(text, colours.text, font(11, mono=True)))
        else:
            runs.append(Run(text, colours.faint, font(12)))
    return Paragraph(runs, hanging=indent, led=True)


def _question(
    question: QuestionLines, colours: Colours, pick: Callable[[int], None]
) -> Iterator[QWidget]:
    yield Prose([Paragraph([Run(question.text, colours.text, font(13, 500))])], _WIDTH)
    for option in question.options:
        yield _option(option, colours, partial(pick, option.number))
    if question.own_words:
        lead = Run("Your answer   ", colours.accent, font(12, 600))
        yield Prose([Paragraph([lead, Run(question.own_words, colours.text)])], _WIDTH)


def _option(option: OptionLine, colours: Colours, pick: Callable[[], None]) -> QWidget:
    sign_ink = colours.accent if option.picked else colours.faint
    behind = colours.marked if option.picked else colours.well
    edge = colours.faint if option.has_cursor else "transparent"
    label = [
        Run(f"{option.sign}  ", sign_ink, font(13, mono=True)),
        Run(option.label, colours.text, font(13, 600)),
        Run(f"   {option.description}", colours.faint, font(12)),
    ]
    made = Clickable(pick, "option")
    made.setStyleSheet(
        f"#option {{ background: {behind}; border: 1px solid {edge}; border-radius: 8px; }}"
    )
    text = Prose([Paragraph(label, hanging=39)], _WIDTH - 22)
    fill(QVBoxLayout(made), [text], 0, (10, 7, 10, 5))
    return made
