"""The two palettes, which both faces share."""

from dataclasses import dataclass

from panel_app._model.body import Style
from panel_app._model.tones import Tone


@dataclass(frozen=True, slots=True)
class Colours:
    """One palette. Each `Tone` is a field of it."""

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
