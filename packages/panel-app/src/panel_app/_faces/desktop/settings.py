"""The page of settings."""

from functools import partial

from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.buttons import Toggle
from panel_app._faces.desktop.controls import (
    Clickable,
    button,
    fill,
    grouped,
    heading,
    row,
    scrolling_list,
)
from panel_app._faces.desktop.keys import key_label
from panel_app._faces.desktop.look import font
from panel_app._faces.desktop.sessions import SELECTED
from panel_app._faces.desktop.text import Run, Strip
from panel_app._model.panel import Panel
from panel_app._model.settings import Switch
from panel_app._model.view import View


def settings_list(view: View, panel: Panel, colours: Colours) -> QWidget:
    parts: list[QWidget] = []
    for group in view.settings:
        parts.append(heading(group.heading, colours))
        selected = view.selected_switch
        rows = [_switch(switch, switch is selected, panel, colours) for switch in group.switches]
        parts.append(grouped(rows))
    leave = button(f"Quit the panel   {key_label('ctrl+q')}", QApplication.exit, "small")
    parts.append(row([leave, None], 0, (0, 12, 0, 2)))
    return scrolling_list(parts)


def _switch(switch: Switch, is_selected: bool, panel: Panel, colours: Colours) -> QWidget:
    words = [
        Run(switch.label, colours.text, font(13, 500)),
        Run(switch.detail, colours.faint, font(12)),
    ]
    made = Clickable(partial(panel.flip, switch), SELECTED if is_selected else "row")
    fill(QHBoxLayout(made), [Strip(30, words), Toggle(switch.on, colours)], 8, (11, 0, 11, 0))
    return made
