"""The record of what we changed in settings files, from which `undo` works.

It is `{"saves": [...]}`, oldest first. An item with `rules` is a save, and one with `removed` is
a fix. Readers pass over items that they do not know.
"""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hook_core.environment import Environment
from hook_core.files import FileError, Json, edit_json
from hook_core.permissions._verdict import Kind

_CHANGES_KEPT = 200


@dataclass(frozen=True, slots=True)
class Save:
    """The rules that one answer, or one choice, added to a file."""

    at: float
    file: Path
    kind: Kind
    rules: tuple[str, ...]
    gone: tuple[str, ...] = ()
    """Those that someone has removed since. They are not in `rules`."""


@dataclass(frozen=True, slots=True)
class Removal:
    """One allow rule that was taken out of a file."""

    file: Path
    rule: str
    index: int
    """Where it goes back, once the removals before it are back."""
    copies: int
    """How often the list held this text."""
    is_masked: bool = False
    """It held a credential, which we do not keep. So it cannot go back."""


@dataclass(frozen=True, slots=True)
class Fix:
    """What one run of `lint --fix` removed, from any number of files."""

    at: float
    file: Path
    """The first of them."""
    removals: tuple[Removal, ...]


def journal_path(env: Environment) -> Path:
    return env.state_dir / "saved-rules.json"


def note(env: Environment, change: Save | Fix) -> None:
    """Add `change`. The settings have changed already, so a failure here is passed over."""

    def append(journal: Json) -> None:
        write_changes(journal, [*changes_in(journal), change])

    with contextlib.suppress(FileError):
        edit_json(journal_path(env), append, private=True)


def changes_in(journal: Json) -> list[Save | Fix]:
    items = journal.get("saves")
    if not isinstance(items, list):
        return []
    return [change for item in items if (change := _decode(item))]


def write_changes(journal: Json, changes: list[Save | Fix]) -> None:
    journal["saves"] = [_encode(change) for change in changes[-_CHANGES_KEPT:]]


def _encode(change: Save | Fix) -> Json:
    at = round(change.at, 4)
    if isinstance(change, Fix):
        return {"at": at, "removed": [_encode_removal(each) for each in change.removals]}
    return {"at": at, "file": str(change.file), "list": change.kind, "rules": list(change.rules)}


def _encode_removal(removal: Removal) -> Json:
    return {
        "file": str(removal.file),
        "rule": removal.rule,
        "index": removal.index,
        "copies": removal.copies,
        "masked": removal.is_masked,
    }


def _decode(item: Any) -> Save | Fix | None:
    match item:
        case {
            "at": float(at),
            "file": str(file),
            "list": "allow" | "ask" | "deny" as kind,
            "rules": list(rules),
        }:
            return Save(at, Path(file), kind, tuple(map(str, rules)))
        case {"at": float(at), "removed": list(removed)}:
            removals = tuple(filter(None, map(_decode_removal, removed)))
            return Fix(at, removals[0].file, removals) if removals else None
    return None


def _decode_removal(item: Any) -> Removal | None:
    match item:
        case {"file": str(file), "rule": str(rule), "index": int(index), "copies": int(copies)}:
            return Removal(Path(file), rule, index, copies, item.get("masked") is True)
    return None
