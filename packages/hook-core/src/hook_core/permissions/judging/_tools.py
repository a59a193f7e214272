"""Judging a call of any tool but Bash."""

from collections.abc import Iterator

from hook_core.permissions._verdict import Ground, Mode, Rule, ToolCall
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._protected import needs_no_rule
from hook_core.permissions.judging._ruling import (
    NO_RULE,
    READ_ONLY,
    Context,
    Ruling,
    by_rule,
    uncovered,
)
from hook_core.permissions.judging._scene import Scene, Target
from hook_core.permissions.rules import RuleList, specifier_fits

READERS = frozenset({"Read", "Glob", "Grep"})
WRITERS = frozenset({"Write", "Edit", "MultiEdit", "NotebookEdit"})
_FOR_A_PERSON = frozenset({"AskUserQuestion", "ExitPlanMode"})
_NEVER_ASKED = frozenset(
    "Agent Task TodoWrite ToolSearch EnterPlanMode BashOutput KillShell TaskOutput "
    "TaskStop TaskCreate TaskGet TaskList TaskUpdate SendMessage LSP ListMcpResourcesTool "
    "ReadMcpResourceTool CronList".split()
)


def naming(rules: RuleList, call: ToolCall) -> Rule | None:
    """The first rule about the whole tool, or about something other than a command or a path."""
    narrow = rules.kind == "allow"
    listed = rules.for_tool(call.tool)
    return next((rule for rule, p in listed if specifier_fits(p, call, narrow=narrow)), None)


def target_of(call: ToolCall, scene: Scene) -> Target:
    return scene.locate(scene.from_home(call.subject[:8192].replace("\0", "")))


def tool_rulings(call: ToolCall, context: Context) -> Iterator[Ruling]:
    rule = naming(context.policy.allow, call)
    if call.tool in _FOR_A_PERSON:
        yield Ruling(Ground.PERSON, "it needs a person's answer")
    elif call.tool in READERS or call.tool in WRITERS:
        searches = call.tool in ("Glob", "Grep")
        if "\0" in call.subject or len(call.subject) > 4096 or not (call.subject or searches):
            yield uncovered("it names no usable path")
        yield from (_write if call.tool in WRITERS else _read)(call, context, rule)
    elif call.tool == "WebFetch" and not call.subject:
        yield uncovered("it names no URL")
    elif rule:
        yield by_rule(rule)
    else:
        yield READ_ONLY if call.tool in _NEVER_ASKED else NO_RULE


def _read(call: ToolCall, context: Context, rule: Rule | None) -> Iterator[Ruling]:
    target = target_of(call, context.scene)
    yield from filter(None, [_access.restricted(target, context, ["Read"], ["Read"])])
    pattern = str(call.input.get("pattern")) if call.tool == "Glob" else ""
    if rule:
        yield by_rule(rule)
    elif pattern.startswith(("/", "~")) or ".." in pattern:
        yield uncovered("its pattern leaves the folder")
    elif needs_no_rule(target, context.scene, planning=False, reading=True):
        yield READ_ONLY
    else:
        yield _access.allowed(target, context, "Read") or _access.reading(target, context)


def _write(call: ToolCall, context: Context, rule: Rule | None) -> Iterator[Ruling]:
    target, planning = target_of(call, context.scene), context.mode is Mode.PLAN
    tools = ["Edit", "Write"] if call.tool == "Write" else ["Edit"]
    yield from filter(None, [_access.restricted(target, context, [*tools, "Read"], tools)])
    if needs_no_rule(target, context.scene, planning=planning, reading=False):
        permit = Ruling(Ground.MODE, "it is one of Claude Code's own working files")
    else:
        permit = (
            by_rule(rule) if rule and not planning else _access.writing(target, context, *tools)
        )
    yield permit
    asked = permit.ground in (Ground.UNCOVERED, Ground.PERSON)
    yield from filter(None, [_access.protected(target, context, seen=True, asked=asked)])
