"""What each key does, in both faces."""

from panel_app._model.queue import Action, Entry, Queue

_ANSWERS = {
    "escape": Action.DENY,
    "alt+escape": Action.ALWAYS_DENY,
    "alt+d": Action.ALWAYS_DENY,
    "ctrl+k": Action.SKIP,
}
_WHILE_EMPTY = {"ctrl+a": Action.ALWAYS_ALLOW, "ctrl+s": Action.ALLOW_FOR_SESSION}
_MOVES = {"ctrl+up": -1, "ctrl+down": 1}
_REPEAT_SECONDS = 0.12


class Repeats:
    """A terminal does not say that a key is held down. It sends it again, faster than a hand."""

    def __init__(self) -> None:
        self._last = "", 0.0

    def notice(self, key: str, at: float) -> bool:
        (last, then), self._last = self._last, (key, at)
        return key == last and at - then < _REPEAT_SECONDS


def press(queue: Queue, entry: Entry | None, key: str, *, repeated: bool = False) -> bool:
    """Act on a key for the card on show. False leaves the key to the message field."""
    if key == "ctrl+p":
        queue.set_paused(not queue.view().paused)
    elif entry is None:
        return False
    elif action := _action(entry, key):
        if not repeated:  # A key that is held down answers one card.
            queue.answer(entry, action)
    elif key == "ctrl+o":
        entry.unfolded += 1
    elif not entry.message and entry.choices.press(key):
        pass
    elif step := _MOVES.get(key) or _MOVES.get(f"ctrl+{key}"):
        queue.move(step)
    else:
        return False
    return True


def _action(entry: Entry, key: str) -> Action | None:
    if key == "enter":
        return entry.on_enter
    if key == "alt+enter" and entry.on_enter == Action.DENY:
        return Action.ALWAYS_DENY
    return _ANSWERS.get(key) or (None if entry.message else _WHILE_EMPTY.get(key))
