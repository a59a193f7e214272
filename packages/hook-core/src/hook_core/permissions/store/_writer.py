"""Changing the lists of rules in settings files, and taking a change back."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from hook_core._claude.settings import LOCAL_FILE_PATTERN, SettingsFile, local_file
from hook_core.environment import Environment
from hook_core.files import FileError, Json, edit_json, keep_out_of_git, read_json
from hook_core.permissions._verdict import Kind
from hook_core.permissions.rules import parse_rule
from hook_core.permissions.store._journal import (
    Fix,
    Removal,
    Save,
    changes_in,
    journal_path,
    note,
    write_changes,
)
from hook_core.permissions.store._secrets import holds_secret, masked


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

    if rules and _edit_list(path, kind, add):
        keep_out_of_git(path.parent, LOCAL_FILE_PATTERN)
        note(env, Save(time.time(), path, kind, tuple(added)))
    return path


def remove_allow_rules(file: SettingsFile, indexes: Collection[int]) -> list[Removal]:
    """Take these items out of the allow list that `file` was read with.

    Raises `FileError`, and leaves the file as it is, when the list has changed since. A rule
    that a session has added at its end does no harm.
    """
    seen = file.items("allow")

    def remove(present: list[Any]) -> None:
        if present[: len(seen)] != seen:
            raise FileError(file.path, "its allow rules changed meanwhile; run the command again")
        present[:] = [rule for index, rule in enumerate(present) if index not in indexes]

    _edit_list(file.path, "allow", remove)
    copies = Counter(file.texts("allow"))
    removals = []
    lost_for_good = 0
    for index in sorted(indexes):
        rule = str(seen[index])
        if holds_secret(rule):
            removals.append(Removal(file.path, masked(rule), index, 0, is_masked=True))
            lost_for_good += 1
        else:
            removals.append(Removal(file.path, rule, index - lost_for_good, copies[rule]))
    return removals


def note_fix(env: Environment, removals: Sequence[Removal]) -> None:
    """Record these removals as one change, for `undo_last`."""
    if removals:
        note(env, Fix(time.time(), removals[0].file, tuple(removals)))


def last_change(env: Environment) -> Save | Fix | None:
    """What `undo_last` would take back."""
    changes = changes_in(read_json(journal_path(env)))
    return _still_to_undo(changes[-1]) if changes else None


def undo_last(env: Environment) -> Save | Fix | None:
    """Take back the latest change, in any project. On `FileError` it stays the latest."""
    undone: Save | Fix | None = None

    def undo(journal: Json) -> None:
        nonlocal undone
        changes = changes_in(journal)
        if not changes:
            return
        undone = _still_to_undo(changes.pop())
        if isinstance(undone, Save):
            _take_out(undone)
        else:
            _put_back(undone)
        write_changes(journal, changes)

    edit_json(journal_path(env), undo, private=True)
    return undone


def _still_to_undo(change: Save | Fix) -> Save | Fix:
    """`change`, less what someone has taken back by hand."""
    if isinstance(change, Fix):
        return replace(change, removals=_still_missing(change.removals))
    present = _list_in(change.file, read_json(change.file), change.kind)
    kept = tuple(rule for rule in change.rules if rule in present)
    gone = tuple(rule for rule in change.rules if rule not in present)
    return replace(change, rules=kept, gone=gone)


def _still_missing(removals: Sequence[Removal]) -> tuple[Removal, ...]:
    """A file that has been deleted since gets nothing back."""
    files = {removal.file for removal in removals}
    copies = {
        path: Counter(map(str, _list_in(path, read_json(path), "allow")))
        for path in files
        if path.exists()
    }
    missing = []
    for removal in removals:
        present = copies.get(removal.file)
        if present is None:
            continue
        if removal.is_masked or present[removal.rule] < removal.copies:
            present[removal.rule] += 1
            missing.append(removal)
    return tuple(missing)


def _take_out(save: Save) -> None:
    def remove(present: list[Any]) -> None:
        present[:] = [rule for rule in present if rule not in save.rules]

    if save.rules:
        _edit_list(save.file, save.kind, remove)


def _put_back(fix: Fix) -> None:
    by_file: dict[Path, list[Removal]] = {}
    for removal in fix.removals:
        if not removal.is_masked:
            by_file.setdefault(removal.file, []).append(removal)
    for path, removals in by_file.items():
        _insert(path, removals)


def _insert(path: Path, removals: Sequence[Removal]) -> None:
    def insert(present: list[Any]) -> None:
        for removal in removals:
            present.insert(removal.index, removal.rule)

    _edit_list(path, "allow", insert)


def _edit_list(path: Path, kind: Kind, change: Callable[[list[Any]], None]) -> bool:
    """Let `change` alter one list in place, under the file's lock. Returns whether it did."""
    return edit_json(path, lambda settings: change(_list_in(path, settings, kind)))


def _list_in(path: Path, settings: Json, kind: Kind) -> list[Any]:
    permissions = settings.setdefault("permissions", {})
    present = permissions.setdefault(kind, []) if isinstance(permissions, dict) else None
    if not isinstance(present, list):
        raise FileError(path, f'"permissions.{kind}" must be a list')
    return present
