"""Saving rules where Claude Code would."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, keep_out_of_git
from hook_core.permissions._sources import local_file
from hook_core.permissions._syntax import parse_rule
from hook_core.permissions._verdict import Kind

LOCAL_FILE_PATTERN = "**/.claude/settings.local.json"


def save_rules(env: Environment, kind: Kind, rules: Sequence[str]) -> Path:
    """Add rules to the project's local settings, and return that file. A repeat changes nothing.

    Never to the user's file: there `Edit(src/**)` would open `src` in every repository. Raises
    `FileError`, and leaves the file as it is, when it is faulty or cannot be written.
    """
    if malformed := [rule for rule in rules if parse_rule(rule) is None]:
        raise ValueError(f"not a rule: {malformed[0]!r}")
    path = local_file(env)

    def add(settings: dict[str, Any]) -> None:
        permissions = settings.setdefault("permissions", {})
        present = permissions.setdefault(kind, []) if isinstance(permissions, dict) else None
        if not isinstance(present, list):
            raise FileError(path, f'"permissions.{kind}" must be a list')
        present += [rule for rule in dict.fromkeys(rules) if rule not in present]

    if rules and edit_json(path, add):
        keep_out_of_git(path.parent, LOCAL_FILE_PATTERN)
    return path
