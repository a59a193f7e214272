"""A card's words as Rich text."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text

from panel_app._faces.colours import Colours
from panel_app._faces.terminal.keys import key_label
from panel_app._faces.terminal.text import KeepingTheEnd, labelled, spread, tagged
from panel_app._model import body, card_view
from panel_app._model.card import Purpose
from panel_app._model.entry import Action, Entry


def heading(entry: Entry, session_title: str, colours: Colours) -> RenderableType:
    card = entry.card
    if not session_title:
        title = Text.assemble((card.title, "bold"), (f"  {card.whereabouts}", colours.faint))
        return spread(title, _badges(entry, colours))
    place = Text.assemble(session_title, (f"  {card.whereabouts}", colours.faint))
    return Group(spread(Text(card.title, "bold"), _badges(entry, colours)), spread(place))


def closed_card(entry: Entry, session_title: str, colours: Colours) -> RenderableType:
    card = entry.card
    whose = Text(session_title or card.place.folder, colours.faint)
    whose.truncate(24, overflow="ellipsis")
    lead = Text.assemble((card.title, "bold"), "  ", whose, "  ")
    return spread(KeepingTheEnd(lead, card.summary), _badges(entry, colours))


def code(lines: Sequence[body.Line], colours: Colours, caption: str = "") -> RenderableType:
    """Lines of a card's content, in a table, since only its rows are coloured to the edge."""
    grid = Table.grid(expand=True, padding=(0, 1), pad_edge=True)
    grid.add_column(overflow="fold", ratio=1)
    if caption:
        grid.add_row(Text(caption, "bold"))
    for line in lines:
        spans = [(words, _style(style, colours)) for words, style in line]
        change = body.change_in(line)
        band = _style(change, colours).background_style if change else None
        grid.add_row(Text.assemble(*spans), style=band)
    return grid


def remarks(entry: Entry, colours: Colours) -> RenderableType | None:
    said = list(card_view.remarks(entry))
    own_words = [Text(remark.text) for remark in said if not remark.lead]
    grid = labelled()
    for remark in said:
        if remark.lead:
            ink = colours.tone(remark.tone) if remark.tone else colours.text
            grid.add_row(Text(remark.lead, f"bold {ink}"), _remark(remark, colours))
    return Group(*own_words, grid) if said else None


def questions(asked: Sequence[card_view.QuestionLines], colours: Colours) -> Text:
    lines = []
    for question in asked:
        lines.append(Text(question.text))
        lines += [_option(option, colours) for option in question.options]
        if question.own_words:
            lines.append(Text.assemble(("  Your answer  ", colours.accent), question.own_words))
    return Text("\n").join(lines)


def button(shown: card_view.Button, colours: Colours) -> Text:
    if not shown.enabled:
        return Text(shown.label, colours.faint)
    label = Text()
    # With few colours, bold makes dark text grey.
    label.append(shown.label, "bold" if shown.tone and colours.has_tints else None)
    if shown.key:
        label.append(f" {key_label(shown.key)}", None if shown.tone else colours.faint)
    return label


def footnote(entry: Entry, colours: Colours) -> Text:
    """The rules that the keys would save, and any caution."""
    lines = []
    if caution := card_view.caution(entry):
        lines.append(tagged(caution, colours))
    elif entry.can(Action.ALWAYS_ALLOW):
        lines.append(_rules("Always allow adds", entry.card.allow_rules, colours))
    if entry.can(Action.ALWAYS_DENY):
        lines.append(_rules("Alt+D always denies", entry.card.deny_rules, colours))
    return Text("\n").join(lines)


def _rules(lead: str, rules: Sequence[str], colours: Colours) -> Text:
    return Text.assemble((f"{lead}  ", colours.faint), "  ".join(rules))


def _remark(remark: card_view.Remark, colours: Colours) -> Text:
    text = Text()
    for piece, is_code in remark.pieces:
        text.append(piece, colours.text if is_code else colours.faint)
    return text


def _option(option: card_view.OptionLine, colours: Colours) -> Text:
    line = Text.assemble(
        ("› " if option.has_cursor else "  ", colours.accent),
        (option.sign, colours.accent if option.picked else colours.faint),
        (f" {option.label}", "bold"),
        (f"  {option.description}", colours.faint),
    )
    line.stylize(Style(meta={"option": option.number}))
    return line


def _badges(entry: Entry, colours: Colours) -> Text:
    badges = []
    if alarm := card_view.alarm(entry):
        badges.append(Text(alarm, f"bold {colours.bad}"))
    if entry.card.purpose == Purpose.PERMISSION:
        badges.append(Text(entry.card.badge, colours.faint))
    return Text("  ").join(badges)


def _style(style: body.Style, colours: Colours) -> Style:
    ink, behind = colours.ink(style)
    if colours.has_tints:
        return Style(color=ink, bgcolor=behind or None, bold=style == "marked")
    if style == "marked":
        return Style(color=ink, reverse=True)
    if style == "escape":
        return Style(color=colours.bad, reverse=True)
    return Style(color=ink)
