"""The decision table: from the rulings on a call's parts to one verdict."""

from dataclasses import replace
from pathlib import Path

from hook_core.display import short_path
from hook_core.permissions._verdict import Ground, Kind, Mode, Outcome, Part, ToolCall, Verdict
from hook_core.permissions.judging._line import Line, is_plain
from hook_core.permissions.judging._ruling import (
    NO_OPINION,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    strictest,
)
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.judging._tools import READERS, WRITERS, naming, tool_rulings
from hook_core.permissions.rules import Policy
from hook_core.shell import parse

SHELL_TOOLS = frozenset({"Bash", "Monitor"})
_LONGEST_QUOTE = 200

_Judged = tuple[Part, Ruling]


def decide(call: ToolCall, policy: Policy, scene: Scene) -> Verdict:
    mode = call.mode or policy.default_mode
    planning = mode is Mode.PLAN and policy.auto_during_plan
    classified = mode is Mode.AUTO or (planning and call.tool not in READERS | WRITERS)
    context = Context(policy.without_broad_rules if classified else policy, scene, mode)
    judged, needs_us = _judge(call, context)
    ruling = strictest(ruling for _, ruling in judged)
    part = next(part for part, r in judged if r[:3] == ruling[:3])
    may_allow = ruling.speak and policy.sources_known and not (classified or policy.problems)
    hook = _hook(ruling, may_allow)
    if part.settled and hook is None and needs_us and mode is not Mode.BYPASS:
        part = replace(part, ground=Ground.UNCOVERED, reason=_unaided(policy), rule=None)
        judged = [(part if p.span == part.span else p, r) for p, r in judged]
    if part.ground is Ground.UNCOVERED and mode is Mode.BYPASS:
        part = replace(part, ground=Ground.MODE, reason="bypassPermissions mode accepts it")
    outcome = _outcome(part, classified)
    if mode is Mode.DONT_ASK and outcome is Outcome.ASK:
        outcome, hook = Outcome.DENY, "deny" if hook else None
    parts = tuple(part for part, _ in judged)
    return Verdict(outcome, hook, part, parts, _reason(part, scene), mode, policy.problems)


def _judge(call: ToolCall, context: Context) -> tuple[list[_Judged], bool]:
    """The parts, and whether Claude Code would ask about them unless our hook allowed them."""
    policy, whole = context.policy, call.subject or call.tool
    named = [by_rule(rule) for rules in (policy.deny, policy.ask) if (rule := naming(rules, call))]
    if call.tool not in SHELL_TOOLS:
        return [_part(whole, strictest([*named, *tool_rulings(call, context)]), None)], False
    script, bare = parse(call.subject), naming(policy.allow, call)
    judged = [_part(whole, ruling, None) for ruling in named]
    # Monitor has prompts of its own, and leaving the sandbox is Claude Code's to ask about.
    silent = call.tool != "Bash" or call.input.get("dangerouslyDisableSandbox")
    for command, ruling in Line(call.subject, script, context, bare).rulings():
        ruling = strictest([ruling, NO_OPINION]) if silent else ruling
        if command is None:
            judged.append(_part(whole, ruling, None))
        elif command.words or ruling != READ_ONLY:  # A loop's head is not worth a line.
            judged.append(_part(command.text, ruling, command.span))
    judged = _once_each(judged) or [_part(whole, NO_OPINION, None)]
    return judged, not bare and not is_plain(call.subject, script)


def _part(text: str, ruling: Ruling, span: tuple[int, int] | None) -> _Judged:
    return Part(text, ruling.ground, ruling.reason, ruling.rule, span), ruling


def _once_each(judged: list[_Judged]) -> list[_Judged]:
    """A command in a loop is judged for each value, and shown once."""
    readings: dict[tuple[str, tuple[int, int] | None], list[Ruling]] = {}
    for part, ruling in judged:
        readings.setdefault((part.text, part.span), []).append(ruling)
    return [_part(text, strictest(rulings), span) for (text, span), rulings in readings.items()]


def _hook(ruling: Ruling, may_allow: bool) -> Kind | None:
    if ruling.ground is Ground.DENY_RULE:
        return "deny"
    if ruling.ground in (Ground.ASK_RULE, Ground.UNREADABLE, Ground.PROTECTED):
        return "ask" if ruling.speak else None
    return "allow" if ruling.ground is Ground.ALLOW_RULE and may_allow else None


def _outcome(part: Part, classified: bool) -> Outcome:
    if part.settled:
        return Outcome.ALLOW
    if part.ground is Ground.DENY_RULE:
        return Outcome.DENY
    return Outcome.CLASSIFIER if classified and part.ground is Ground.UNCOVERED else Outcome.ASK


def _unaided(policy: Policy) -> str:
    if policy.problems:
        return "a settings file is faulty, so the line is left to Claude Code"
    return "Claude Code asks about this syntax, and the hook leaves the line to it"


def _reason(part: Part, scene: Scene) -> str:
    text = part.text if len(part.text) <= _LONGEST_QUOTE else part.text[:_LONGEST_QUOTE] + "…"
    source = f" (from {short_path(part.rule.file, Path(scene.home))})" if part.rule else ""
    return f"`{text}`: {part.reason}{source}."
