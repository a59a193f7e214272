"""The terminal face's style sheet and theme."""

import os

from rich.console import Console
from textual.constants import COLOR_SYSTEM
from textual.theme import Theme

from panel_app._faces.colours import BASIC_DARK, BASIC_LIGHT, DARK, LIGHT, Colours

THEME = "claudenext"
_WHITES = ("7", "15")

CSS = """
Screen { padding: 0 1; overflow: hidden hidden; }
* { scrollbar-size-vertical: 1; scrollbar-color: $faint; scrollbar-background: $line; }
#header { padding: 0 1; height: 1; }
#foot { dock: bottom; padding: 0 1; }
FocusedCard { border: round $accent; padding: 0 1; }
FocusedCard.resting { border: round $line; }
#content, #footnote { height: auto; }
#footnote { max-height: 3; margin-top: 1; }
.short #footnote { margin-top: 0; }
FocusedCard Input, FocusedCard Input:focus {
    margin: 1 0; padding: 0 1; background: $surface; background-tint: $surface 0%;
}
Input > .input--placeholder { color: $faint; }
.closed { border: round $line; padding: 0 1; }
.closed:hover { border: round $faint; }
.short .closed, .short .closed:hover { border: none; padding: 0 2; }
.placard { border: round $line; padding: 1 2; }
.more { color: $faint; padding: 0 2; }
Rows { height: 1fr; }
.heading { color: $faint; text-style: bold; margin-top: 1; padding: 0 1; }
.row { padding: 0 1; }
.row.selected { background: $surface; border-left: outer $accent; padding: 0 1 0 0; }
.gap { margin-top: 1; }
.well { background: $surface; }
.fold { color: $accent; }
#second-row { align-horizontal: right; }
.stretch { width: 1fr; }
.word { width: auto; margin-left: 2; color: $faint; }
.button { width: auto; padding: 0 1; margin-right: 1; background: $panel; }
.button:last-child { margin-right: 0; }
.button.accent { background: $accent; color: $on-accent; }
.button.bad { background: $bad; color: $on-accent; }
"""


def choose_colours(theme: str) -> Colours:
    """The palette for `--theme`, among those that this terminal can show."""
    is_light = theme == "light" or (theme == "system" and _has_white_background())
    if _has_many_colours():
        return LIGHT if is_light else DARK
    return BASIC_LIGHT if is_light else BASIC_DARK


def _has_white_background() -> bool:
    """The only word that a terminal gives of its colours unasked is in `COLORFGBG`."""
    return os.environ.get("COLORFGBG", "").rpartition(";")[2] in _WHITES


def _has_many_colours() -> bool:
    system: str | None = COLOR_SYSTEM
    if system == "auto":
        system = Console(force_terminal=True).color_system
    return system in ("256", "truecolor")


def make_theme(colours: Colours) -> Theme:
    return Theme(
        THEME,
        primary=colours.accent,
        accent=colours.accent,
        error=colours.bad,
        foreground=colours.text,
        background=colours.window,
        surface=colours.card,
        panel=colours.hover,
        dark=colours.is_dark,
    )


def css_variables(colours: Colours) -> dict[str, str]:
    """The colours in `CSS` that a theme has no place for."""
    return {
        "faint": colours.faint,
        "line": colours.line,
        "bad": colours.bad,
        "on-accent": colours.on_accent,
    }
