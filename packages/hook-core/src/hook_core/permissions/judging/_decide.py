"""The decision table: from the rulings on a call's parts to one verdict."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hook_core.calls import FileEdit, FileRead, Shell, read_call
from hook_core.display import short_path, shorten, visible
from hook_core.permissions._verdict import Ground, Kind, Mode, Outcome, Part, ToolCall, Verdict
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._line import Line
from hook_core.permissions.judging._plain import Syntax, syntax_of
from hook_core.permissions.judging._ruling import (
    NO_OPINION,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    strictest,
)
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.judging._tools import naming, target_of, tool_rulings
from hook_core.permissions.rules import Policy
from hook_core.shell import parse

_LONGEST_QUOTE = 200
_OUR_ASKS = (Ground.ASK_RULE, Ground.UNREADABLE, Ground.PROTECTED)
_HOW_TO_LET_IT_THROUGH = (
    " In bypassPermissions mode Claude Code would run this without asking anyone. The user can "
    "let it through by allowing its card in the ClaudeNext panel (`claudenext panel`), by "
    "switching to another mode, or by doing it themselves."
)


class _Judged(NamedTuple):
    """One part of a call, with the ruling on it."""

    text: str
    span: tuple[int, int] | None
    ruling: Ruling

    @property
    def part(self) -> Part:
        ruling = self.ruling if self.ruling.ground else READ_ONLY
        ground = ruling.ground or Ground.READ_ONLY
        return Part(self.text, ground, ruling.reason, ruling.rule, self.span)


class _Findings(NamedTuple):
    """The rulings on a call, and what Claude Code would do to our answer."""

    parts: list[_Judged]
    syntax: Syntax = Syntax.PLAIN
    drops_ask: bool = False


def decide(call: ToolCall, policy: Policy, scene: Scene) -> Verdict:
    """The one judgement of a call, for the hook, `check`, `lint` and `suggest`."""
    mode = call.mode or policy.default_mode
    classified = _is_classified(call, mode, policy)
    found = _judge(call, Context(policy.without_broad_rules if classified else policy, scene, mode))
    ruling = strictest(each.ruling for each in found.parts)
    parts = [each.part for each in found.parts]
    deciding = next(n for n, each in enumerate(found.parts) if each.ruling[:3] == ruling[:3])

    may_allow = ruling.speak and policy.sources_known and not (classified or policy.problems)
    needs_us = ruling.ours or found.syntax is not Syntax.PLAIN
    hook = _hook(ruling, allow=may_allow and needs_us)
    left_to_ask = hook is None and found.syntax is Syntax.ASKED and mode is not Mode.BYPASS
    if parts[deciding].settled and left_to_ask:
        parts[deciding] = _unaided(parts[deciding], policy)
    part = parts[deciding]
    if part.ground is Ground.UNCOVERED and mode is Mode.BYPASS:
        part = replace(part, ground=Ground.MODE, reason="bypassPermissions mode accepts it")

    outcome, reason = _outcome(part, classified), _reason(part, scene)
    client_asks_itself = ruling.ground is Ground.ASK_RULE and not ruling.ours
    needs_person = hook == "ask" and found.drops_ask and not client_asks_itself
    if needs_person:
        outcome, hook, reason = Outcome.DENY, "deny", reason + _HOW_TO_LET_IT_THROUGH
    elif mode is Mode.DONT_ASK and outcome is Outcome.ASK:
        outcome, hook = Outcome.DENY, "deny" if hook else None
    return Verdict(outcome, hook, part, tuple(parts), reason, mode, policy.problems, needs_person)


def _is_classified(call: ToolCall, mode: Mode, policy: Policy) -> bool:
    """Whether a call that no rule covers goes to Claude Code's safety check."""
    if mode is Mode.PLAN and policy.auto_during_plan:
        return not isinstance(read_call(call.tool, call.input), FileRead | FileEdit)
    return mode is Mode.AUTO


def _judge(call: ToolCall, context: Context) -> _Findings:
    policy, whole = context.policy, call.subject or call.tool
    named = [by_rule(rule) for rules in (policy.deny, policy.ask) if (rule := naming(rules, call))]
    meaning = read_call(call.tool, call.input)
    if isinstance(meaning, Shell):
        found = _judge_line(call, meaning, context)
        parts = _once_each([*(_Judged(whole, None, ruling) for ruling in named), *found.parts])
        return found._replace(parts=parts or [_Judged(whole, None, NO_OPINION)])
    ruling = strictest([*named, *tool_rulings(call, context)])
    edited = [target_of(call, context.scene)] if isinstance(meaning, FileEdit) else []
    return _Findings([_Judged(whole, None, ruling)], drops_ask=_access.drops_ask(edited, context))


def _judge_line(call: ToolCall, shell: Shell, context: Context) -> _Findings:
    script, bare = parse(shell.command), naming(context.policy.allow, call)
    line = Line(shell.command, script, context, bare)
    # Monitor has prompts of its own, and leaving the sandbox is Claude Code's to ask about.
    is_the_clients = shell.streams or shell.outside_sandbox
    parts = []
    for command, ruling in line.rulings():
        if is_the_clients:
            ruling = strictest([ruling, NO_OPINION])
        if command is None:
            parts.append(_Judged(shell.command or call.tool, None, ruling))
        elif command.words or ruling != READ_ONLY:  # A loop's head is not worth a line.
            parts.append(_Judged(command.text, command.span, ruling))
    syntax_matters = not bare and all(each.part.settled for each in parts)
    syntax = syntax_of(shell.command, script) if syntax_matters else Syntax.PLAIN
    return _Findings(parts, syntax, line.drops_ask)


def _once_each(parts: list[_Judged]) -> list[_Judged]:
    """A command in a loop is judged for each value, and shown once."""
    readings: dict[tuple[str, tuple[int, int] | None], list[Ruling]] = {}
    for text, span, ruling in parts:
        readings.setdefault((text, span), []).append(ruling)
    return [_Judged(text, span, strictest(rulings)) for (text, span), rulings in readings.items()]


def _hook(ruling: Ruling, *, allow: bool) -> Kind | None:
    if ruling.ground is Ground.DENY_RULE:
        return "deny"
    if ruling.ground in _OUR_ASKS and ruling.speak:
        return "ask"
    if ruling.ground is Ground.ALLOW_RULE and allow:
        return "allow"
    return None


def _outcome(part: Part, classified: bool) -> Outcome:
    if part.settled:
        return Outcome.ALLOW
    if part.ground is Ground.DENY_RULE:
        return Outcome.DENY
    return Outcome.CLASSIFIER if classified and part.ground is Ground.UNCOVERED else Outcome.ASK


def _unaided(part: Part, policy: Policy) -> Part:
    """A part that is covered, in a line that Claude Code asks about when the hook is silent."""
    reason = "Claude Code asks about this syntax, and the hook leaves the line to it"
    if policy.problems:
        reason = "a settings file is faulty, so the line is left to Claude Code"
    return replace(part, ground=Ground.UNCOVERED, reason=reason, rule=None)


def _reason(part: Part, scene: Scene) -> str:
    """The person reads this in a terminal, so control characters are spelled out."""
    source = f" (from {short_path(part.rule.file, Path(scene.home))})" if part.rule else ""
    return visible(f"`{shorten(part.text, _LONGEST_QUOTE)}`: {part.reason}{source}.")
