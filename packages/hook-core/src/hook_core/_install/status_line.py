"""Our command in the `statusLine` setting. Pure.

The setting holds one shell command. Where the user has one already, ours quotes it whole and runs
it first. So it keeps working when ClaudeNext is gone, and an uninstall can put it back.
"""

import shlex
from collections.abc import Iterable

from hook_core._runtime.entries import SHIM, Entry, Json, Place
from hook_core._runtime.request import STATUS_LINE, Route

_KEY = "statusLine"
_REFRESH_SECONDS = 5
"""Other sessions come to need the person while this one is idle."""
_OWN, _INHERITED = "own", "inherited"
"""The shell variable that holds the user's command: one from this file, or from a wider one."""
_THEIRS_FIRST = (
    '{name}={theirs} ; input=$(cat); shown=$(printf \'%s\\n\' "$input" | eval "${name}"); '
    """[ -z "$shown" ] || printf '%s\\n' "$shown"; printf '%s\\n' "$input" | {ours} || true"""
)


def has_ours(settings: Json) -> bool:
    command = _command(settings)
    return SHIM in command and STATUS_LINE in command


def add_ours(settings: Json, place: Place, wider: Iterable[Json] = ()) -> None:
    """`wider` are the settings that this file overrides, the strongest first."""
    ours = shlex.join(Entry(place, Route(STATUS_LINE, ())).argv())
    kept = settings[_KEY] if _command(settings) else {}
    name, theirs = _users_command(settings)
    if not theirs:
        inherited = (_users_command(other)[1] for other in wider)
        name, theirs = _INHERITED, next(filter(None, inherited), "")
    if theirs:
        command = _THEIRS_FIRST.format(name=name, theirs=shlex.quote(theirs), ours=ours)
        settings[_KEY] = {"type": "command", **kept, "command": command}
    else:
        alone = {"type": "command", "command": "", "refreshInterval": _REFRESH_SECONDS}
        settings[_KEY] = alone | kept | {"command": f"exec {ours}"}


def remove_ours(settings: Json) -> None:
    if not has_ours(settings):
        return
    name, theirs = _users_command(settings)
    if name == _OWN and theirs:
        settings[_KEY]["command"] = theirs
    else:
        del settings[_KEY]


def _command(settings: Json) -> str:
    match settings.get(_KEY):
        case {"command": str(command)}:
            return command
    return ""


def _users_command(settings: Json) -> tuple[str, str]:
    """Where the user's command came from, and the command. That is empty if there is none."""
    command = _command(settings)
    if not has_ours(settings):
        return _OWN, command
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    name, _, theirs = (words.get_token() or "").partition("=")
    return (name, theirs) if name in (_OWN, _INHERITED) else (_OWN, "")
