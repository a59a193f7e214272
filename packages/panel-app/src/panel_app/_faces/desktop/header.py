"""The top of the window: what needs the person, and the buttons that act on the whole panel."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QHBoxLayout

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.buttons import Glyph
from panel_app._faces.desktop.controls import button, fill, row
from panel_app._faces.desktop.icon import Spark
from panel_app._faces.desktop.keys import key_label
from panel_app._faces.desktop.look import MARGIN, SIDE, font
from panel_app._faces.desktop.text import Run, Strip
from panel_app._model.panel import Panel
from panel_app._model.view import View


class Header(QFrame):
    def __init__(self, panel: Panel, colours: Colours, close: Callable[[], object]) -> None:
        super().__init__()
        self._colours = colours
        self._spark = Spark(20, colours.faint)
        self._headline = Strip(26)
        previous = partial(panel.move_among_cards, -1)
        following = partial(panel.move_among_cards, 1)
        self._arrows = [
            Glyph("up", f"Previous card. {key_label('ctrl+up')}", colours, previous),
            Glyph("down", f"Next card. {key_label('ctrl+down')}", colours, following),
        ]
        pause_tip = f"While paused, Claude Code asks in its terminal. {key_label('ctrl+p')}"
        self._pause = button("Pause", panel.queue.toggle_pause, "quiet", pause_tip)
        self._pause.setCheckable(True)
        settings_tip = f"Settings. {key_label('ctrl+,')}"
        self._settings = Glyph("settings", settings_tip, colours, panel.toggle_settings)
        self._settings.setCheckable(True)
        parts = [
            row([self._spark, self._headline], 9, (0, 0, 4, 0)),
            *self._arrows,
            self._pause,
            self._settings,
            Glyph("close", f"Close. Nothing is lost. {key_label('ctrl+w')}", colours, close),
        ]
        fill(QHBoxLayout(self), parts, 2, (SIDE, 11, MARGIN, 9))

    def show_view(self, view: View) -> None:
        colours, headline = self._colours, view.headline
        self._spark.recolour(colours.tone(headline.tone))
        left = [Run(headline.title, colours.text, font(15, 600))]
        if not view.card_position:  # There is no room for both.
            left.append(Run(headline.remark, colours.faint, font(12)))
        self._headline.set(left, [Run(view.card_position, colours.faint, font(12))])
        for arrow in self._arrows:
            arrow.setVisible(bool(view.card_position))
        self._pause.setText("Resume" if view.queue.paused else "Pause")
        self._pause.setChecked(view.queue.paused)
        self._settings.setChecked(bool(view.settings))
