"""What one settings file says about permissions and hooks. Pure."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from hook_core._claude.json_values import as_object, text_in
from hook_core._claude.settings._schema import MODE_NAMES, first_fault

Kind = Literal["allow", "ask", "deny"]
"""One of the three lists of rules."""
Scope = Literal["managed", "flag", "local", "project", "user"]
"""Whose settings these are, in order of precedence."""

KINDS: tuple[Kind, ...] = get_args(Kind)

_MODES_BARRED_TO_PROJECTS = ("bypassPermissions", "auto")
_OTHER_POLICY_SOURCES = ("policyHelper", "wslInheritsWindowsSettings")


@dataclass(frozen=True, eq=False)
class SettingsFile:
    """One source of settings. Equal only to itself, which makes it a cheap key for a cache."""

    path: Path
    scope: Scope
    content: Mapping[str, Any] = field(default_factory=dict)
    fault: str = ""
    """Why Claude Code drops the whole file, if it does."""
    is_parsed: bool = True
    """False when the content could not be had at all."""
    is_blank: bool = False
    """It holds not even `{}`, which the client takes for no settings."""

    @classmethod
    def read(cls, path: Path, scope: Scope, content: Mapping[str, Any]) -> "SettingsFile":
        """The file that holds `content`, validated."""
        return cls(path, scope, content, first_fault(content, managed=scope == "managed"))

    @property
    def problem(self) -> str:
        """The fault with the file's name; empty when there is none."""
        return f"{self.path}: {self.fault}" if self.fault else ""

    @property
    def in_project(self) -> bool:
        return self.scope in ("project", "local")

    def items(self, kind: Kind) -> list[object]:
        """One list as it is written. A lone string in its place counts as a list of one."""
        value = self._permissions.get(kind)
        if isinstance(value, str):
            return [value]
        return value if isinstance(value, list) else []

    def texts(self, kind: Kind) -> list[str]:
        """The items of one list that could be rules."""
        return [item for item in self.items(kind) if isinstance(item, str) and "\0" not in item]

    @property
    def directories(self) -> list[str]:
        """`additionalDirectories`, as written."""
        if self.fault:
            return []
        folders = self._permissions.get("additionalDirectories", [])
        return [folder for folder in folders if "\0" not in folder]

    @property
    def widens(self) -> bool:
        """Whether it would let anything run that is otherwise asked about."""
        return bool(self.items("allow") or self.directories)

    @property
    def default_mode(self) -> str | None:
        """The mode that sessions start in, if this file may and does choose it."""
        mode = MODE_NAMES.get(text_in(self._permissions, "defaultMode"))
        is_barred = self.in_project and mode in _MODES_BARRED_TO_PROJECTS
        return None if is_barred or self.fault else mode

    @property
    def auto_during_plan(self) -> bool:
        return self.content.get("useAutoModeDuringPlan") is not False

    @property
    def hooks_off(self) -> bool | None:
        """`disableAllHooks`; None when this file leaves it to others."""
        value = self.content.get("disableAllHooks")
        return None if value is None else bool(value)

    @property
    def managed_rules_only(self) -> bool:
        return self._locks("allowManagedPermissionRulesOnly")

    @property
    def managed_hooks_only(self) -> bool:
        return self._locks("allowManagedHooksOnly")

    @property
    def adds_unseen_policy(self) -> bool:
        """Whether it has the client fetch managed settings from where a hook cannot look."""
        return any(map(self._locks, _OTHER_POLICY_SOURCES))

    def misplaced_lists(self) -> Iterator[tuple[str, Kind]]:
        """The keys that look like a list of rules and are not read, each with the list meant."""
        for kind in KINDS:
            if kind in self.content:
                yield kind, kind
            for key in self._permissions:
                if key != kind and key.strip().lower() == kind:
                    yield f"permissions.{key}", kind

    @property
    def _permissions(self) -> Mapping[str, Any]:
        return as_object(self.content.get("permissions"))

    def _locks(self, key: str) -> bool:
        """Whether an organisation has set `key`. The client takes a wrong value for a yes."""
        return self.scope == "managed" and self.content.get(key) not in (None, False, "false")
