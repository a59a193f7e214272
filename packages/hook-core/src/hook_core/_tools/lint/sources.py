"""Reading every settings file for a folder, with the items that the matcher passes over."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, get_args

import orjson

from hook_core._tools.lint.model import Entry, Fault, Finding, Flaw
from hook_core.environment import Environment
from hook_core.files import read_json
from hook_core.permissions import Kind, Rule
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import parse_rule
from hook_core.permissions.store import (
    MODES,
    SettingsFile,
    load_policy,
    load_scene,
    read_settings,
    settings_paths,
)
from hook_core.repository import find_repository

_KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(slots=True)
class Sources:
    scene: Scene
    in_force: frozenset[Rule]
    files: list[Path] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """The faults of whole files."""
    allow_lists: dict[Path, list[Any]] = field(default_factory=dict)
    """As they were read, so that a fix can tell when one has changed since."""

    @property
    def dropped(self) -> set[Path]:
        """The files that Claude Code does not load."""
        return {found.file for found in self.findings if found.flaw.fault is Fault.MALFORMED}


def read_sources(env: Environment) -> Sources:
    policy = load_policy(env)
    sources = Sources(load_scene(env, env.project_dir, policy), frozenset(policy.rules))
    paths = settings_paths(env, find_repository(env.project_dir))
    # A file that is reached by two names must not make its own rules look like repeats.
    for path in {os.path.realpath(path): path for path in paths}.values():
        if file := read_settings(path, paths[path]):
            _add(sources, file)
    return sources


def _add(sources: Sources, file: SettingsFile) -> None:
    path = file.path
    sources.files.append(path)
    lists: Mapping[str, Any] = {k: [r.text for r in file.rules if r.kind == k] for k in _KINDS}
    if file.problem:
        sources.findings.append(Finding(path, _unusable(file.problem.removeprefix(f"{path}: "))))
    elif path.suffix == ".json":
        content = read_json(path)
        lists = content.get("permissions", {})
        sources.findings += (Finding(path, flaw) for flaw in _key_flaws(content, lists))
    sources.allow_lists[path] = lists.get("allow", [])
    for kind in _KINDS:
        sources.entries += _entries(file, kind, lists.get(kind, []))


def _unusable(cause: str) -> Flaw:
    reason = f"Claude Code ignores the whole file, its deny rules included: {cause}."
    return Flaw(Fault.MALFORMED, reason, "Mend the file.")


def _key_flaws(content: Mapping[str, Any], permissions: Mapping[str, Any]) -> Iterator[Flaw]:
    if str(permissions.get("defaultMode", "default")) not in MODES:
        yield _unusable(f'"permissions.defaultMode" must be one of {", ".join(MODES)}')
    for kind in _KINDS:
        strays: list[str] = [kind] * (kind in content)
        strays += [
            f"permissions.{key}" for key in permissions if key != kind == key.strip().lower()
        ]
        for key in strays:
            fix = f'Move its rules to "permissions.{kind}".'
            yield Flaw(Fault.IGNORED, f'Claude Code reads no rules from "{key}".', fix)


def _entries(file: SettingsFile, kind: Kind, items: Sequence[object]) -> list[Entry]:
    entries: list[Entry] = []
    later: dict[str, tuple[str, ...]] = {}
    for index, item in reversed(list(enumerate(items))):
        text = item if isinstance(item, str) else orjson.dumps(item).decode()
        parsed = parse_rule(text) if text is item and "\0" not in text else None
        tool, specifier = parsed or ("", None)
        rule = Rule(text, kind, file.path, file.scope)
        entry = Entry(rule, index, tool, specifier and specifier.strip())
        if entry.is_exception:
            later[tool] = (*later.get(tool, ()), entry.specifier or "")
        entries.append(replace(entry, exceptions=later[tool]) if tool in later else entry)
    return entries[::-1]
