"""Two soft notes, through the system's own player: Qt's is not in PySide6-Essentials."""

import array
import contextlib
import math
import shutil
import subprocess
import threading
import wave
from pathlib import Path

from PySide6.QtWidgets import QApplication

_PLAYERS = ("afplay", "paplay", "pw-play", "aplay")
_RATE = 22050
_NOTES = ((0.0, 784), (0.11, 1175))
"""When each starts, and its pitch."""


def play(folder: Path) -> None:
    if player := next(filter(None, map(shutil.which, _PLAYERS)), None):
        threading.Thread(target=_play, args=(player, folder / "chime.wav"), daemon=True).start()
    else:
        QApplication.beep()


def _play(player: str, path: Path) -> None:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if not path.exists():
            path.touch(0o600)
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, _RATE, 0, "NONE", ""))
                file.writeframes(array.array("h", (_sample(n / _RATE) for n in range(_RATE // 2))))
        subprocess.run([player, path], stdin=subprocess.DEVNULL, capture_output=True, timeout=5)


def _sample(at: float) -> int:
    ringing = [(at - start, pitch) for start, pitch in _NOTES if at >= start]
    waves = (min(1, t * 200) * math.exp(-12 * t) * math.sin(math.tau * f * t) for t, f in ringing)
    return round(7000 * sum(waves))
