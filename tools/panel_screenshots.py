"""Photograph `panel-app --demo` in a real window and a real terminal, into docs/images/.

    uv run python tools/panel_screenshots.py [FOLDER]

Needs what .ci/needs/panel-app.sh installs, and xterm, imagemagick, xcompmgr, fonts-inter and
fonts-jetbrains-mono.
"""

import contextlib
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from panel_app._faces.colours import DARK, LIGHT  # noqa: E402
from panel_app._model.attention import FADE_SECONDS  # noqa: E402
from support.machine import BIN, wait_for  # noqa: E402
from support.screens import Display  # noqa: E402

SCALE = 2
BARS = {"light": "#ECEAE5", "dark": "#141413"}
DESKS = {"light": "#D9D3C7", "dark": "#3A3733"}
BACKGROUNDS = {"light": LIGHT.window, "dark": DARK.window}
SECONDS_TO_PAINT = 1.2
PANEL = str(BIN / "panel-app")


def press(display, *keys):
    """Press each key after a look at the screen, and let the last one be drawn."""
    for key in keys:
        time.sleep(SECONDS_TO_PAINT)
        display.keys(key)
    time.sleep(SECONDS_TO_PAINT)


def shoot_window(display, path):
    """The window, with the tray above it."""
    _, y, _, height = display.box(display.window())
    crop = f"{display.width * SCALE}x{y + height + 6 * SCALE}+0+0"
    display.run("import", "-window", "root", "-crop", crop, "+repage", "-strip", path)
    print(path)


@contextlib.contextmanager
def desktop_demo(theme, height=1300):
    with contextlib.closing(Display(492, height, SCALE, BARS[theme])) as display:
        display.start("xcompmgr")
        display.start("xterm", "-bg", DESKS[theme], "-cr", DESKS[theme], "-fullscreen", "-e", "cat")
        display.variables["QT_SCALE_FACTOR"] = str(SCALE)
        display.start(PANEL, "--demo", "--theme", theme)
        wait_for(display.window, 60)
        wait_for(display.has_keyboard)
        display.xdotool("mousemove", 0, 0)
        yield display


@contextlib.contextmanager
def terminal_demo(theme, size="84x52"):
    with contextlib.closing(Display(1000, 1300, SCALE, tray=None)) as display:
        font = ["-fa", "JetBrains Mono", "-fs", "19"]
        frame = ["-geometry", f"{size}+0+0", "-b", "24", "-bg", BACKGROUNDS[theme]]
        command = ["env", "COLORTERM=truecolor", PANEL, "--terminal", "--demo", "--theme", theme]
        display.start("xterm", *font, *frame, "-class", "ClaudeNext", "-e", *command)
        wait_for(display.window)
        time.sleep(5 * SECONDS_TO_PAINT)
        yield display


def shoot_terminal(display, path):
    display.run("import", "-window", display.window(), "-strip", path)
    print(path)


def photograph(folder, theme):
    with desktop_demo(theme) as display:
        time.sleep(FADE_SECONDS)  # Until the icon has stopped pulsing.
        shoot_window(display, folder / f"panel-{theme}.png")
        press(display, "Return", "Escape", "1", "Return", "Return", "Down", "Down", "Return")
        shoot_window(display, folder / f"report-{theme}.png")
    with terminal_demo(theme) as display:
        press(display, "ctrl+Up")
        shoot_terminal(display, folder / f"terminal-{theme}.png")


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/images"
    target.mkdir(parents=True, exist_ok=True)
    for colours in ("light", "dark"):
        photograph(target, colours)
