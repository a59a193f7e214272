"""The rules of all settings files, arranged for look-up."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hook_core import programs
from hook_core._claude.tools import SHELL_TOOL
from hook_core.permissions._verdict import Kind, Mode, Rule
from hook_core.permissions.rules._command_rules import program_of
from hook_core.permissions.rules._name_rules import names_tool
from hook_core.permissions.rules._subject import fold
from hook_core.permissions.rules._syntax import ParsedRule, is_broad, parse_rule

Listed = tuple[Rule, ParsedRule]


class RuleList:
    """The well-formed rules of one kind, in the order of their files."""

    def __init__(self, kind: Kind, rules: Iterable[Rule]) -> None:
        self.kind = kind
        self._by_tool: dict[str, list[Listed]] = defaultdict(list)
        self._by_program: dict[str, list[tuple[Rule, str]]] = defaultdict(list)
        self._paths: list[tuple[Rule, str, str]] = []
        for rule in rules:
            if rule.kind == kind and (parsed := parse_rule(rule.text)):
                self._add(rule, parsed)

    def _add(self, rule: Rule, parsed: ParsedRule) -> None:
        tool, specifier = parsed
        if not specifier or tool != SHELL_TOOL:
            self._by_tool[tool].append((rule, parsed))
            if specifier and tool in ("Read", "Edit", "Write"):
                self._paths.append((rule, tool, specifier))
            return
        if self.kind != "allow":  # A rule pasted from a web page must not be dead.
            specifier = specifier.replace("\N{NO-BREAK SPACE}", " ")
        self._by_program[fold(program_of(specifier))].append((rule, specifier))
        may_name_a_parameter = ":" in specifier and not specifier.endswith(":*")
        if may_name_a_parameter:
            self._by_tool[tool].append((rule, parsed))

    def for_tool(self, tool: str) -> list[Listed]:
        narrow = self.kind == "allow"
        named = (p for p in self._by_tool if names_tool(p, tool, narrow=narrow))
        return [listed for pattern in named for listed in self._by_tool[pattern]]

    def for_program(self, name: str) -> list[tuple[Rule, str]]:
        """The `Bash(…)` rules that could match a command of this name, with their specifiers."""
        own = self._by_program.get(fold(name), []) if name else []
        return own + self._by_program.get("", [])

    def other_names(self, name: str) -> list[str]:
        """The names under which rules know the same program: `pip` for `pip3`."""
        same = self._by_usual_name.get(programs.habits_of(name).usual_name, ())
        return [other for other in same if other != name]

    @functools.cached_property
    def _by_usual_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in filter(None, self._by_program):
            found[programs.habits_of(name).usual_name].append(name)
        return found

    def for_paths(self, *tools: str) -> list[tuple[Rule, str, str]]:
        return [listed for listed in self._paths if listed[1] in tools]

    @property
    def has_commands(self) -> bool:
        return bool(self._by_program)

    @property
    def has_paths(self) -> bool:
        return bool(self._paths)


@dataclass(frozen=True)
class Policy:
    """All that the settings files say about permissions."""

    rules: tuple[Rule, ...] = ()
    """Those in force: an untrusted folder's allow rules are not here."""
    directories: tuple[str, ...] = ()
    """`additionalDirectories`, as written."""
    default_mode: Mode = Mode.DEFAULT
    auto_during_plan: bool = True
    problems: tuple[str, ...] = ()
    sources_known: bool = True
    """Whether we can tell which files the client loaded. If not, the hook says no `allow`."""
    files: tuple[str, ...] = ()
    """Every settings file that the client may read, whether or not it exists."""

    @functools.cached_property
    def allow(self) -> RuleList:
        return RuleList("allow", self.rules)

    @functools.cached_property
    def ask(self) -> RuleList:
        return RuleList("ask", self.rules)

    @functools.cached_property
    def deny(self) -> RuleList:
        return RuleList("deny", self.rules)

    @functools.cached_property
    def without_broad_rules(self) -> "Policy":
        kept = (rule for rule in self.rules if rule.kind != "allow" or not is_broad(rule.text))
        return replace(self, rules=tuple(kept))

    def adding(self, kind: Kind, texts: Sequence[str]) -> "Policy":
        """As it would be if these were saved to the project's local file."""
        new = (Rule(text, kind, Path("settings.local.json"), "local") for text in texts)
        return replace(self, rules=(*self.rules, *new))
