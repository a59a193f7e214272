"""Reading every settings file for a folder, with the items that the matcher passes over."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from hook_core._claude.settings import KINDS, Launch, SettingsFile, find_sources
from hook_core._tools.lint.model import Fault, Flaw, LintFinding, RuleItem
from hook_core._tools.lint.paths import pattern_of
from hook_core.environment import Environment
from hook_core.files import loss_on_rewriting, read_bytes, repeated_keys
from hook_core.permissions import Kind, Rule
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import Policy
from hook_core.permissions.store import load_policy, load_scene
from hook_core.repository import GitError, run_git


@dataclass(frozen=True, slots=True)
class Survey:
    """All that lint knows about one folder's settings."""

    scene: Scene
    policy: Policy
    in_force: frozenset[Rule]
    files: Sequence[SettingsFile]
    items: Sequence[RuleItem]
    file_findings: Sequence[LintFinding]
    """The faults of whole files."""
    dropped: frozenset[Path]
    """The files that Claude Code does not load."""
    editable: frozenset[Path]
    """The files that `--fix` may change, and can without loss."""
    ignored_by_git: frozenset[str]
    """Names at the top of the project that it expects, whether they exist now or not."""


def take_survey(env: Environment) -> Survey:
    """Of the settings that a plain `claude` would load here, whichever client runs us."""
    policy = load_policy(env, launch=Launch())
    # A file that is reached by two names must not make its own rules look like repeats.
    by_target = {os.path.realpath(file.path): file for file in find_sources(env, Launch()).files}
    files = list(by_target.values())
    items = [item for file in files for kind in KINDS for item in _items(file, kind)]
    return Survey(
        scene=load_scene(env, env.project_dir, policy),
        policy=policy,
        in_force=frozenset(policy.rules),
        files=files,
        items=items,
        file_findings=[LintFinding(file.path, flaw) for file in files for flaw in _flaws(file)],
        dropped=frozenset(file.path for file in files if file.fault),
        editable=frozenset(file.path for file in files if _is_editable(file)),
        ignored_by_git=_ignored_by_git(items, env),
    )


def _is_editable(file: SettingsFile) -> bool:
    if file.scope == "managed" or file.fault:
        return False
    return not loss_on_rewriting(read_bytes(file.path))


def _flaws(file: SettingsFile) -> Iterator[Flaw]:
    if file.fault:
        reason = f"Claude Code ignores the whole file, its deny rules included: {file.fault}."
        yield Flaw(Fault.MALFORMED, reason, "Mend the file.")
        return
    for key, kind in file.misplaced_lists():
        reason = f'Claude Code reads no rules from "{key}".'
        yield Flaw(Fault.IGNORED, reason, f'Move its rules to "permissions.{kind}".')
    for key in repeated_keys(read_bytes(file.path)):
        reason = f"The key {json.dumps(key)} stands twice, and Claude Code reads only the last."
        yield Flaw(Fault.IGNORED, reason, "Merge the two. Until then no command changes the file.")


def _items(file: SettingsFile, kind: Kind) -> list[RuleItem]:
    """Built from the last, so that each knows the `!` rules after it."""
    items: list[RuleItem] = []
    exceptions: dict[str, tuple[str, ...]] = {}
    for index, value in reversed(list(enumerate(file.items(kind)))):
        if not isinstance(value, str):
            items.append(RuleItem(Rule(json.dumps(value), kind, file.path, file.scope), index))
            continue
        item = RuleItem.of(Rule(value, kind, file.path, file.scope), index)
        if item.is_exception:
            exceptions[item.tool] = (*exceptions.get(item.tool, ()), item.specifier or "")
        if item.tool in exceptions:
            item = replace(item, exceptions=exceptions[item.tool])
        items.append(item)
    return items[::-1]


def _ignored_by_git(items: Sequence[RuleItem], env: Environment) -> frozenset[str]:
    patterns = (pattern_of(item) for item in items if item.is_path and item.in_project)
    tops = {name for p in patterns if p.anchor == "settings" for name in p.fixed_names[:1]}
    absent = [n for n in tops if n.isprintable() and not os.path.lexists(env.project_dir / n)]
    if not absent:
        return frozenset()
    as_folders = "".join(f"./{name}/\0" for name in absent if name != "..").encode()
    arguments = ("check-ignore", "--no-index", "-z", "--stdin")
    try:
        listed = run_git(env.project_dir, *arguments, variables=env.variables, given=as_folders)
    except GitError:  # Also when it ignores none of them.
        return frozenset()
    return frozenset(Path(name).name for name in os.fsdecode(listed).split("\0") if name)
