"""What one settings file says about permissions, and what several say together. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from hook_core.permissions._verdict import Kind, Mode, Rule, Scope
from hook_core.permissions.rules import Policy

MODES = {mode.value: mode for mode in Mode} | {"manual": Mode.DEFAULT}


@dataclass(frozen=True, eq=False)
class SettingsFile:
    path: Path
    scope: Scope
    rules: tuple[Rule, ...] = ()
    directories: tuple[str, ...] = ()
    default_mode: Mode | None = None
    auto_during_plan: bool = True
    managed_rules_only: bool = False
    problem: str = ""
    hooks_off: bool | None = None
    managed_hooks_only: bool = False

    @classmethod
    def read(cls, path: Path, scope: Scope, content: Mapping[str, Any]) -> "SettingsFile":
        permissions = content.get("permissions", {})
        if not isinstance(permissions, dict):
            return cls(path, scope, problem=f'{path}: "permissions" must be an object')
        keys = (*get_args(Kind), "additionalDirectories")
        wrong = [key for key in keys if not isinstance(permissions.get(key, []), list)]
        kinds: tuple[Kind, ...] = ("deny", "ask") if wrong else ("deny", "ask", "allow")
        mode = MODES.get(str(permissions.get("defaultMode")))
        return cls(
            path,
            scope,
            tuple(Rule(t, kind, path, scope) for kind in kinds for t in _texts(permissions, kind)),
            () if wrong else _texts(permissions, "additionalDirectories"),
            None if scope in ("project", "local") and mode in (Mode.BYPASS, Mode.AUTO) else mode,
            content.get("useAutoModeDuringPlan") is not False,
            scope == "managed" and content.get("allowManagedPermissionRulesOnly") is True,
            f'{path}: "permissions.{wrong[0]}" must be a list' if wrong else "",
            content.get("disableAllHooks"),
            scope == "managed" and content.get("allowManagedHooksOnly") is True,
        )

    @property
    def widens(self) -> bool:
        return bool(self.directories) or any(rule.kind == "allow" for rule in self.rules)


def _texts(permissions: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = permissions.get(key)
    items = value if isinstance(value, list) else [value]
    return tuple(item for item in items if isinstance(item, str) and "\0" not in item)


def combine(files: Sequence[SettingsFile], distrusted: Sequence[SettingsFile] = ()) -> Policy:
    """`files` in order of precedence. A file that may not widen still restricts."""
    only_managed = any(file.managed_rules_only for file in files)
    widening = [
        f for f in files if f not in distrusted and (f.scope == "managed" or not only_managed)
    ]
    return Policy(
        tuple(r for file in files for r in file.rules if r.kind != "allow" or file in widening),
        tuple(folder for file in widening for folder in file.directories),
        next((file.default_mode for file in files if file.default_mode), Mode.DEFAULT),
        all(file.auto_during_plan for file in files),
        tuple(file.problem for file in files if file.problem),
    )
