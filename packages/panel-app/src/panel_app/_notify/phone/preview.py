"""A card as a phone shows it, and whether that is enough to allow it by. Pure."""

from dataclasses import dataclass

from hook_core.display import shorten, visible
from hook_core.masking import mask
from panel_app._model.entry import Entry

_MOST_CHARACTERS = 500
_MOST_LINES = 10
"""With so few, an opened notification has room for all of it."""
_MOST_MASKED = 8000


@dataclass(frozen=True, slots=True)
class Preview:
    title: str
    text: str
    objection: str
    """Why it may not be allowed from a phone. Empty when it may."""


def preview(entry: Entry) -> Preview:
    card = entry.card
    title = f"{card.place.folder}: {card.title}"
    whole = "\n".join(filter(None, (card.caption, card.body.text)))
    masked = mask(whole[:_MOST_MASKED])
    spelled = visible(masked)
    shown = shorten(spelled, _MOST_CHARACTERS)
    lines = shown.split("\n")
    if len(lines) > _MOST_LINES:
        shown = "\n".join([*lines[:_MOST_LINES], "…"])
    is_cut = shown != spelled or len(whole) > _MOST_MASKED
    is_masked = masked != whole or mask(title) != title
    return Preview(mask(title), shown, _objection(entry, is_cut, is_masked))


def _objection(entry: Entry, is_cut: bool, is_masked: bool) -> str:
    if entry.high_risk:
        return "this is High risk"
    if entry.note is None:
        return "its risk is not known"
    if is_cut:
        return "it is too long to show whole"
    if is_masked:
        return "a secret in it is masked"
    return ""
