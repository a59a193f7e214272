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
_LOUDNESS = 7000
_NOTES = ((0.0, 784), (0.11, 1175))
"""When each starts, and its pitch."""


def play(folder: Path) -> None:
    """Start the chime, whose file is kept in `folder`."""
    for name in _PLAYERS:
        if player := shutil.which(name):
            threading.Thread(target=_play, args=(player, folder / "chime.wav"), daemon=True).start()
            return
    QApplication.beep()


def _play(player: str, path: Path) -> None:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        if not path.exists():
            _write_chime(path)
        subprocess.run([player, path], stdin=subprocess.DEVNULL, capture_output=True, timeout=5)


def _write_chime(path: Path) -> None:
    half_a_second = array.array("h", (_sample(frame / _RATE) for frame in range(_RATE // 2)))
    path.touch(0o600)
    with wave.open(str(path), "wb") as file:
        file.setnchannels(1)
        file.setsampwidth(half_a_second.itemsize)
        file.setframerate(_RATE)
        file.writeframes(half_a_second)


def _sample(seconds: float) -> int:
    notes = (_note(pitch, seconds - start) for start, pitch in _NOTES if seconds >= start)
    return round(_LOUDNESS * sum(notes))


def _note(pitch: int, seconds: float) -> float:
    attack = min(1, seconds * 200)
    decay = math.exp(-12 * seconds)
    return attack * decay * math.sin(math.tau * pitch * seconds)
