"""The rules that "Always allow" and "Always deny" would save."""

import posixpath
from dataclasses import replace

from hook_core._patterns import regex
from hook_core.calls import (
    Fetch,
    FileEdit,
    FileRead,
    Mcp,
    Shell,
    Skill,
    Subagent,
    WebSearch,
    read_call,
)
from hook_core.masking import has_secret
from hook_core.permissions._verdict import Ground, Kind, Mode, ToolCall, Verdict
from hook_core.permissions.judging._cover import seen_through
from hook_core.permissions.judging._decide import decide
from hook_core.permissions.judging._hazards import hazard
from hook_core.permissions.judging._narrowest import is_destructive, to_allow, to_deny
from hook_core.permissions.judging._scene import Scene, under
from hook_core.permissions.judging._tools import target_of
from hook_core.permissions.judging._variables import set_variables
from hook_core.permissions.rules import Policy, escape_path, host_of, is_broad, write_rule
from hook_core.programs import Effect, suggested_by
from hook_core.shell import Command, parse

_MOST_RULES = 5
_PLAIN_NAME = regex(r"[\w:.-]+")

_Offers = list[str | None]
"""A rule for each thing that needs one. None stands where no honest rule exists."""


def suggest(call: ToolCall, policy: Policy, scene: Scene, kind: Kind) -> tuple[str, ...]:
    """Rules are offered only if, once saved, they would settle this very call."""
    if call.mode not in (Mode.ACCEPT_EDITS, Mode.PLAN):
        call = replace(call, mode=Mode.DEFAULT)
    policy = replace(policy, auto_during_plan=False, sources_known=True)
    verdict = decide(call, policy, scene)
    if verdict.part.ground is Ground.DENY_RULE or has_secret(call.subject[:100_000]):
        return ()
    offers = _offers(call, verdict, scene, kind)
    rules = tuple(dict.fromkeys(filter(None, offers)))
    if not rules or None in offers or len(rules) > _MOST_RULES:
        return ()
    after = decide(call, policy.adding(kind, rules), scene).part
    if kind == "allow":
        settles = after.settled and not any(map(is_broad, rules))
    else:
        settles = after.rule is not None and after.rule.kind == kind
    return rules if settles else ()


def _offers(call: ToolCall, verdict: Verdict, scene: Scene, kind: Kind) -> _Offers:
    meaning = read_call(call.tool, call.input)
    if isinstance(meaning, Shell):
        return _for_line(meaning.command, verdict, kind)
    if verdict.part.settled:
        return []
    match meaning:
        case FileRead() | FileEdit():
            return _for_file(meaning, target_of(call, scene).forms, scene, kind)
        case Fetch(url=url) if _PLAIN_NAME.fullmatch(host := host_of(url)):
            return [write_rule(call.tool, f"domain:{host}")]
        case Skill() | Subagent() if _PLAIN_NAME.fullmatch(call.subject):
            return [write_rule(call.tool, call.subject)]
        case Mcp(name=name) if kind == "allow" and Effect.DESTROYS in suggested_by(name):
            return []
        case Mcp(name=name) if name and _PLAIN_NAME.fullmatch(call.tool):
            return [call.tool]
        case WebSearch():
            return [call.tool]
    return []


def _for_line(line: str, verdict: Verdict, kind: Kind) -> _Offers:
    commands = [each for each in parse(line).commands if each.words and not each.zsh_only]
    if kind == "allow" and any(map(is_destructive, commands)):
        return []
    open_spans = {part.span for part in verdict.parts if not part.settled}
    needing = (each for each in commands if each.span in open_spans and not each.guessed)
    return [_for_command(command, kind) for command in needing]


def _for_command(command: Command, kind: Kind) -> str | None:
    while not set_variables(command) and (inner := seen_through(command)):
        command = inner
    if kind == "allow" and hazard(command):
        return None
    specifier = to_allow(command) if kind == "allow" else to_deny(command)
    return specifier and write_rule("Bash", specifier)


def _for_file(
    meaning: FileRead | FileEdit, forms: tuple[str, ...], scene: Scene, kind: Kind
) -> _Offers:
    """An allow must fit a path both through its symlinks and without them, so each gets a rule."""
    tool = "Edit" if isinstance(meaning, FileEdit) else "Read"
    searches = isinstance(meaning, FileRead) and meaning.searches
    specifiers = [
        _for_path(path, scene, whole_folder=kind == "allow", searches=searches)
        for path in (forms if kind == "allow" else forms[:1])
    ]
    return [specifier and write_rule(tool, specifier) for specifier in specifiers]


def _for_path(path: str, scene: Scene, *, whole_folder: bool, searches: bool) -> str | None:
    """The file's folder inside the project, but never all of the project; elsewhere the file."""
    projects, homes = scene.forms(scene.project), scene.forms(scene.home)
    if any(under(folder, [path]) for folder in (*projects, *homes)) or "\n" in path:
        return None
    tail = "/**" if searches else ""
    for project in projects:
        if under(path, [project]):
            folder = posixpath.dirname(path)
            if whole_folder and folder != project:
                path, tail = folder, "/**"
            return escape_path(path.removeprefix(project)) + tail
    for home in homes:
        if under(path, [home]):
            return "~" + escape_path(path.removeprefix(home)) + tail
    return "/" + escape_path(path) + tail
