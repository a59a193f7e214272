"""What notifications keep on disk. A destination is named by a digest, never by its URL.

None of it is worth a failure: a file that is damaged is begun again.
"""

import contextlib
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, make_private_dir, read_json
from panel_app._notify.settings import notify_dir

_TROUBLES = "troubles.json"
_TOLD = "told.json"
_APPROVED = "approved.json"


@dataclass(frozen=True, slots=True)
class Trouble:
    """A destination's last failure, kept for `doctor` until a message gets through."""

    cause: str
    at: float


def note_trouble(env: Environment, destination: str, cause: str) -> None:
    """With no `cause`, the destination's trouble is over."""

    def change(content: dict[str, Any]) -> None:
        content.pop(destination, None)
        if cause:
            content[destination] = {"cause": cause, "at": time.time()}

    if cause or last_trouble(env, destination):
        _edit(env, _TROUBLES, change)


def last_trouble(env: Environment, destination: str) -> Trouble | None:
    match _read(env, _TROUBLES).get(destination):
        case {"cause": str(cause), "at": float(at)}:
            return Trouble(cause, at)
    return None


def save_told(env: Environment, destination: str, told: Mapping[str, float]) -> None:
    _edit(env, _TOLD, lambda content: content.update({destination: told}))


def load_told(env: Environment, destination: str) -> dict[str, float]:
    told = _read(env, _TOLD).get(destination)
    if not isinstance(told, dict):
        return {}
    return {key: at for key, at in told.items() if isinstance(at, int | float)}


def save_approved_phone(env: Environment, fingerprint: str) -> None:
    _edit(env, _APPROVED, lambda content: content.update(phone=fingerprint))


def load_approved_phone(env: Environment) -> str:
    """The fingerprint of the phone settings to which the person last said yes in a panel."""
    return str(_read(env, _APPROVED).get("phone", ""))


def _read(env: Environment, name: str) -> dict[str, Any]:
    try:
        return read_json(notify_dir(env) / name)
    except FileError:
        return {}


def _edit(env: Environment, name: str, change: Callable[[dict[str, Any]], object]) -> None:
    with contextlib.suppress(FileError, OSError):
        path = make_private_dir(notify_dir(env)) / name
        try:
            read_json(path)
        except FileError:
            path.unlink(missing_ok=True)
        edit_json(path, change, private=True)
