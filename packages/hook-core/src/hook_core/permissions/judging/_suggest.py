"""The rules that "Always allow" and "Always deny" would save."""

import posixpath
import re
from dataclasses import replace

from hook_core.masking import has_secret
from hook_core.permissions._verdict import Ground, Kind, Mode, ToolCall, Verdict
from hook_core.permissions.judging._cover import hazard, seen_through, set_variables
from hook_core.permissions.judging._decide import SHELL_TOOLS, decide
from hook_core.permissions.judging._narrowest import narrowest
from hook_core.permissions.judging._scene import Scene, under
from hook_core.permissions.judging._tools import READERS, WRITERS, target_of
from hook_core.permissions.rules import Policy, escape_path, host_of, is_broad, write_rule
from hook_core.shell import parse

_MOST_RULES = 5


def suggest(call: ToolCall, policy: Policy, scene: Scene, kind: Kind) -> tuple[str, ...]:
    """Rules are offered only if, once saved, they would settle this very call."""
    if call.mode is not Mode.ACCEPT_EDITS and call.mode is not Mode.PLAN:
        call = replace(call, mode=Mode.DEFAULT)
    policy = replace(policy, auto_during_plan=False)
    verdict = decide(call, policy, scene)
    if verdict.part.ground is Ground.DENY_RULE or has_secret(call.subject[:100_000]):
        return ()
    if call.tool in SHELL_TOOLS:
        found = _for_line(call.subject, verdict, kind)
    else:
        found = [_for_tool(call, scene, kind)] if not verdict.part.settled else []
    rules = tuple(dict.fromkeys(rule for rule in found if rule))
    if not rules or None in found or len(rules) > _MOST_RULES:
        return ()
    after = decide(call, policy.adding(kind, rules), scene).part
    if kind != "allow":
        return rules if after.rule and after.rule.kind == kind else ()
    return rules if after.settled and not any(map(is_broad, rules)) else ()


def _for_line(line: str, verdict: Verdict, kind: Kind) -> list[str | None]:
    open_spans = {part.span for part in verdict.parts if not part.settled}
    rules: list[str | None] = []
    for command in parse(line).commands:
        if command.span not in open_spans or command.guessed or not command.words:
            continue
        while not set_variables(command) and (inner := seen_through(command)):
            command = inner
        specifier = narrowest(command, denying=kind != "allow")
        usable = specifier and (kind != "allow" or not hazard(command))
        rules.append(write_rule("Bash", specifier) if specifier and usable else None)
    return rules


def _for_tool(call: ToolCall, scene: Scene, kind: Kind) -> str | None:
    if call.tool in READERS | WRITERS:
        path = target_of(call, scene).path
        specifier = _for_path(
            path, scene, whole_folder=kind == "allow", search=call.tool in ("Glob", "Grep")
        )
        return specifier and write_rule("Edit" if call.tool in WRITERS else "Read", specifier)
    if call.tool == "WebFetch":
        host = host_of(call.subject)
        return f"WebFetch(domain:{host})" if re.fullmatch(r"[\w.-]+", host) else None
    if call.tool in ("Skill", "Agent", "Task"):
        plain = re.fullmatch(r"[\w:.-]+", call.subject)
        return write_rule(call.tool, call.subject) if plain else None
    whole = call.tool == "WebSearch" or re.fullmatch(r"mcp__[\w.-]+__[\w.-]+", call.tool)
    return call.tool if whole else None


def _for_path(path: str, scene: Scene, *, whole_folder: bool, search: bool) -> str | None:
    """The file's folder inside the project, but never all of the project; elsewhere the file."""
    if under(scene.project, [path]) or under(scene.home, [path]) or "\n" in path:
        return None
    tail = "/**" * search
    if under(path, [scene.project]):
        folder = posixpath.dirname(path)
        if whole_folder and folder != scene.project:
            path, tail = folder, "/**"
        return escape_path(path.removeprefix(scene.project)) + tail
    mark, base = ("~", scene.home) if under(path, [scene.home]) else ("/", "")
    return mark + escape_path(path.removeprefix(base)) + tail
