"""The palettes, which both faces share."""

from dataclasses import dataclass, replace

from panel_app._model.body import Style
from panel_app._model.tones import Tone


@dataclass(frozen=True, slots=True)
class Colours:
    """One palette. Each `Tone` is a field of it."""

    is_dark: bool
    window: str
    card: str
    well: str
    """Behind code and in the message field."""
    line: str
    hover: str
    handle: str
    text: str
    faint: str
    accent: str
    on_accent: str
    good: str
    warn: str
    bad: str
    busy: str
    marked: str
    added: str
    removed: str
    has_tints: bool = True
    """False where `marked`, `added` and `removed` could round to the colour of their text."""

    def tone(self, tone: Tone) -> str:
        colour: str = getattr(self, tone)
        return colour

    def ink(self, style: Style) -> tuple[str, str]:
        """The text's colour, and the colour behind it if it has one."""
        return {
            "plain": (self.text, ""),
            "faint": (self.faint, ""),
            "marked": (self.text, self.marked),
            "added": (self.good, self.added),
            "removed": (self.bad, self.removed),
            "escape": (self.card, self.warn),
        }[style]


LIGHT = Colours(
    is_dark=False,
    window="#F4F2ED",
    card="#FFFFFF",
    well="#F7F5F1",
    line="#DFDBD2",
    hover="#EAE7DF",
    handle="#ABA69B",
    text="#22201C",
    faint="#6E6A61",
    accent="#B5521B",
    on_accent="#FFFFFF",
    good="#26703F",
    warn="#866800",
    bad="#BE2436",
    busy="#2F66AD",
    marked="#FADFD1",
    added="#E2F3E5",
    removed="#FBE6E3",
)
DARK = Colours(
    is_dark=True,
    window="#1D1C1A",
    card="#292826",
    well="#1B1A18",
    line="#3D3B37",
    hover="#383632",
    handle="#6C6860",
    text="#F1EFE9",
    faint="#A39F95",
    accent="#EE9460",
    on_accent="#23130C",
    good="#82CF99",
    warn="#DFC264",
    bad="#FF7D85",
    busy="#8AB6F0",
    marked="#583122",
    added="#1C3122",
    removed="#3E201D",
)

# For a terminal with 16 colours, in which the soft inks above would round to red and grey.
BASIC_LIGHT = replace(
    LIGHT,
    accent="#0000AA",
    good="#00AA00",
    warn="#AA00AA",
    bad="#AA0000",
    busy="#00AAAA",
    line="#555555",
    has_tints=False,
)
BASIC_DARK = replace(
    DARK,
    accent="#FFFF55",
    good="#55FF55",
    warn="#FF55FF",
    bad="#FF5555",
    busy="#55FFFF",
    has_tints=False,
)
