"""Fonts, measures and the style sheet."""

import functools
import sys

from PySide6.QtGui import QFont, QFontDatabase

from panel_app._faces.colours import Colours

WIDTH = 480
MARGIN = 12
SIDE = MARGIN + 7
"""From the window's edge to text that is in no card."""
PADDING = 14
CARD_TEXT_WIDTH = WIDTH - 2 * MARGIN - 2 * PADDING - 4
RADIUS = 12
SCROLL_BAR = 10

_MONOSPACE = ("SF Mono", "Menlo", "JetBrains Mono", "DejaVu Sans Mono")


@functools.cache
def font(size: int = 13, weight: int = 400, *, mono: bool = False) -> QFont:
    chosen = QFont()
    if mono:
        chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        chosen.setFamily(next(filter(QFontDatabase.hasFamily, _MONOSPACE), chosen.family()))
        # A ligature would draw `!=`, `--` or `||` as something that was not typed.
        for feature in ("calt", "liga"):
            chosen.setFeature(QFont.Tag.fromString(feature), 0)
    elif sys.platform != "darwin" and QFontDatabase.hasFamily("Inter"):
        chosen.setFamily("Inter")
        chosen.setFeature(QFont.Tag.fromString("calt"), 0)
    chosen.setPixelSize(size)
    chosen.setWeight(QFont.Weight(weight))
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    chosen.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return chosen


def style_sheet(c: Colours) -> str:
    return f"""
    #focused {{ background: {c.card}; border: 2px solid {c.accent}; border-radius: {RADIUS}px; }}
    #resting {{ background: {c.card}; border: 2px solid {c.line}; border-radius: {RADIUS}px; }}
    #queued, #group {{
        background: {c.card}; border: 1px solid {c.line}; border-radius: {RADIUS}px;
    }}
    #queued:hover {{ border-color: {c.faint}; }}
    #placard {{ border: 1px dashed {c.line}; border-radius: {RADIUS}px; }}
    #row, #selected {{ border: 2px solid transparent; border-radius: {RADIUS}px; }}
    #row:hover {{ border-color: {c.line}; }}
    #selected {{ border-color: {c.accent}; }}
    #well {{ background: {c.well}; border-radius: 8px; }}
    #rule {{ background: {c.line}; }}
    QLineEdit {{
        background: transparent; color: {c.text}; placeholder-text-color: {c.faint};
        border: 1px solid {c.line}; border-radius: 8px; padding: 6px 9px;
        selection-background-color: {c.accent}; selection-color: {c.on_accent};
    }}
    #denying {{ border-color: {c.bad}; }}
    QPushButton {{
        background: transparent; color: {c.text}; outline: none;
        border: 1px solid {c.line}; border-radius: 7px; padding: 4px 9px;
    }}
    QPushButton:hover {{ background: {c.hover}; }}
    #quiet, #fold, #glyph {{ border-color: transparent; color: {c.faint}; }}
    #quiet:hover, #fold:hover {{ color: {c.text}; }}
    #quiet:checked, #glyph:checked {{ background: {c.marked}; color: {c.text}; }}
    #glyph {{ padding: 0; }}
    #fold {{ color: {c.accent}; text-align: left; border-radius: 0; padding: 3px 9px; }}
    QScrollArea, #scrolled {{ background: transparent; border: none; }}
    QScrollBar:vertical {{ background: transparent; width: {SCROLL_BAR}px; margin: 0 3px; }}
    QScrollBar::handle:vertical {{ background: {c.handle}; border-radius: 2px; min-height: 20px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    QToolTip {{ background: {c.card}; color: {c.text}; border: 1px solid {c.line}; padding: 3px; }}
    """
