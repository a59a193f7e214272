"""A copy of each settings file's deny and ask rules, which hold while the file cannot be read.

An editor empties a file and then fills it, and a person may save it with a comma missing. The
copy is on disk, because a hook may run in a process of its own. It never holds an allow rule.
"""

import contextlib
import functools
import hashlib
import json
import os
import time
from pathlib import Path

from hook_core._claude.settings import SettingsFile, read_settings
from hook_core.environment import Environment
from hook_core.files import FileError, make_private_dir, read_bytes
from hook_core.permissions.store._secrets import holds_secret

_FOLDER = "last-good-rules"
_COPIES_KEPT = 200
_SECONDS_TO_FILL = 10
"""A file that stays empty for longer was emptied on purpose."""


def rescue(file: SettingsFile, env: Environment) -> SettingsFile | None:
    """The last good rules of `file`, if it needs them. If it does not, its copy is renewed."""
    if not file.path.is_absolute():  # It was given as text on a command line.
        return None
    copy = _copy_of(file.path, env.state_dir)
    if file.is_parsed and not _is_being_filled(file):
        with contextlib.suppress(OSError, FileError):
            _renew(copy, _restrictions(file))
        return None
    kept = read_settings(copy, file.scope)
    return kept and _standing_in(kept, file.path)


@functools.lru_cache(maxsize=64)
def _copy_of(path: Path, state_dir: Path) -> Path:
    name = hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
    return state_dir / _FOLDER / f"{name}.json"


@functools.lru_cache(maxsize=16)
def _standing_in(kept: SettingsFile, path: Path) -> SettingsFile:
    return SettingsFile(path, kept.scope, kept.content)


def _is_being_filled(file: SettingsFile) -> bool:
    if not file.is_blank:
        return False
    try:
        return time.time() - file.path.stat().st_mtime < _SECONDS_TO_FILL
    except OSError:
        return True


@functools.lru_cache(maxsize=64)
def _restrictions(file: SettingsFile) -> bytes:
    """What the copy should hold; empty for no copy. No credential is written to our state."""
    deny = [text for text in file.texts("deny") if not holds_secret(text)]
    ask = [text for text in file.texts("ask") if not holds_secret(text)]
    if not deny and not ask:
        return b""
    return json.dumps({"permissions": {"deny": deny, "ask": ask}}).encode()


def _renew(copy: Path, wanted: bytes) -> None:
    if read_bytes(copy) == wanted:
        return
    if not wanted:
        copy.unlink()
        return
    # Not `edit_json`: a hook must wait neither for a lock nor for the disk.
    draft = make_private_dir(copy.parent) / f"{os.urandom(8).hex()}.draft"
    draft.touch(0o600)
    draft.write_bytes(wanted)
    draft.replace(copy)
    newest_first = sorted(copy.parent.iterdir(), key=os.path.getmtime, reverse=True)
    for old in newest_first[_COPIES_KEPT:]:
        old.unlink()
