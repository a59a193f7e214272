"""Saving rules where Claude Code would, and taking them back."""

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, keep_out_of_git, read_json
from hook_core.permissions._verdict import Kind
from hook_core.permissions.rules import parse_rule
from hook_core.permissions.store._sources import local_file

LOCAL_FILE_PATTERN = "**/.claude/settings.local.json"

_JOURNAL = "saved-rules.json"
_SAVES_KEPT = 200


@dataclass(frozen=True, slots=True)
class Save:
    """The rules that one answer, or one choice, added to a file."""

    at: float
    file: Path
    kind: Kind
    rules: tuple[str, ...]
    gone: tuple[str, ...] = ()
    """Those that someone has removed since. They are not in `rules`."""


def save_rules(env: Environment, kind: Kind, rules: Sequence[str]) -> Path:
    """Add rules to the project's local settings, and return that file. A repeat changes nothing.

    Never to the user's file: there `Edit(src/**)` would open `src` in every repository. Raises
    `FileError`, and leaves the file as it is, when it is faulty or cannot be written.
    """
    if malformed := [rule for rule in rules if parse_rule(rule) is None]:
        raise ValueError(f"not a rule: {malformed[0]!r}")
    path = local_file(env)
    added: list[str] = []

    def add(present: list[Any]) -> None:
        added.extend(rule for rule in dict.fromkeys(rules) if rule not in present)
        present += added

    def note(journal: dict[str, Any]) -> None:
        save = {"at": round(time.time(), 4), "file": str(path), "list": kind, "rules": added}
        journal["saves"] = [*_saves(journal), save][-_SAVES_KEPT:]

    if rules and edit_rules(path, kind, add):
        keep_out_of_git(path.parent, LOCAL_FILE_PATTERN)
        with contextlib.suppress(FileError):  # The rules are saved, and the caller must know it.
            edit_json(env.state_dir / _JOURNAL, note, private=True)
    return path


def edit_rules(path: Path, kind: Kind, change: Callable[[list[Any]], None]) -> bool:
    """Let `change` alter one list in place, under the file's lock. Returns whether it did."""

    def edit(settings: dict[str, Any]) -> None:
        change(_rule_list(path, settings, kind))

    return edit_json(path, edit)


def last_save(env: Environment) -> Save | None:
    """What `undo_save` would take back."""
    return _last(read_json(env.state_dir / _JOURNAL))


def undo_save(env: Environment) -> Save | None:
    """Remove the rules of the latest save, in any project. On `FileError` it stays the latest."""
    undone: list[Save] = []

    def undo(journal: dict[str, Any]) -> None:
        if (save := _last(journal)) is None:
            return

        def remove(present: list[Any]) -> None:
            present[:] = [rule for rule in present if rule not in save.rules]

        if save.rules:
            edit_rules(save.file, save.kind, remove)
        journal["saves"] = _saves(journal)[:-1]
        undone.append(save)

    edit_json(env.state_dir / _JOURNAL, undo, private=True)
    return undone[0] if undone else None


def _rule_list(path: Path, settings: dict[str, Any], kind: Kind) -> list[Any]:
    permissions = settings.setdefault("permissions", {})
    present = permissions.setdefault(kind, []) if isinstance(permissions, dict) else None
    if not isinstance(present, list):
        raise FileError(path, f'"permissions.{kind}" must be a list')
    return present


def _saves(journal: dict[str, Any]) -> list[Any]:
    saves = journal.get("saves")
    return [save for save in saves if _read_save(save)] if isinstance(saves, list) else []


def _read_save(item: object) -> Save | None:
    match item:
        case {
            "at": float(at),
            "file": str(file),
            "list": "allow" | "ask" | "deny" as kind,
            "rules": list(rules),
        }:
            return Save(at, Path(file), kind, tuple(map(str, rules)))
    return None


def _last(journal: dict[str, Any]) -> Save | None:
    saves = _saves(journal)
    if not saves or (save := _read_save(saves[-1])) is None:
        return None
    present = _rule_list(save.file, read_json(save.file), save.kind)
    kept = tuple(rule for rule in save.rules if rule in present)
    return replace(save, rules=kept, gone=tuple(r for r in save.rules if r not in kept))
