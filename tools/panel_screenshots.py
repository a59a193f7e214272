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

from support.machine import BIN, wait_for  # noqa: E402
from support.screens import Display  # noqa: E402

SCALE = 2
BARS = {"light": "#ECEAE5", "dark": "#141413"}
DESKS = {"light": "#D9D3C7", "dark": "#3A3733"}
TO_PAINT = 1.0


def shoot(display, path, box):
    time.sleep(TO_PAINT)
    x, y, width, height = box()
    crop = f"{width}x{height}+{x}+{y}"
    display.run("import", "-window", "root", "-crop", crop, "+repage", "-strip", path)
    print(path)


def desktop(folder, theme):
    with contextlib.closing(Display(492, 1000, SCALE, BARS[theme])) as display:
        display.start("xcompmgr")
        display.start("xterm", "-bg", DESKS[theme], "-cr", DESKS[theme], "-fullscreen", "-e", "cat")
        display.variables["QT_SCALE_FACTOR"] = str(SCALE)
        display.start(str(BIN / "panel-app"), "--demo", "--theme", theme)
        wait_for(display.window)
        wait_for(display.has_keyboard)
        display.xdotool("mousemove", 0, 0)

        def box():
            _, y, _, height = display.box(display.window())
            return 0, 0, display.width * SCALE, y + height + 6 * SCALE

        shoot(display, folder / f"panel-{theme}.png", box)


def terminal(folder, theme):
    with contextlib.closing(Display(1000, 1000, SCALE, tray=None)) as display:
        look = ["-fa", "JetBrains Mono", "-fs", "19", "-geometry", "84x42+0+0", "-b", "24"]
        look += ["-bg", {"light": "#F4F2ED", "dark": "#1D1C1A"}[theme], "-class", "ClaudeNext"]
        command = [str(BIN / "panel-app"), "--terminal", "--demo", "--theme", theme]
        display.start("xterm", *look, "-e", "env", "COLORTERM=truecolor", *command)
        window = wait_for(display.window)
        time.sleep(4 * TO_PAINT)
        display.keys("Return")
        time.sleep(TO_PAINT)
        display.run("import", "-window", window, "-strip", folder / f"terminal-{theme}.png")


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs/images"
    target.mkdir(parents=True, exist_ok=True)
    for colours in ("light", "dark"):
        desktop(target, colours)
        terminal(target, colours)
