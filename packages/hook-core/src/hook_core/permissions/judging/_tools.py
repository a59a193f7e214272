"""Judging a call of any tool but Bash."""

from collections.abc import Iterator

from hook_core._claude.tools import PERSON_TOOLS, SHELL_TOOL, SHELL_TOOLS, UNASKED_TOOLS
from hook_core.calls import Fetch, FileEdit, FileRead, read_call
from hook_core.permissions._verdict import Ground, Mode, Rule, ToolCall
from hook_core.permissions.judging import _access
from hook_core.permissions.judging._locating import LONGEST_PATH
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

_NO_PATH = uncovered("it names no usable path")


def naming(rules: RuleList, call: ToolCall) -> Rule | None:
    """The first rule about the whole tool, or about something other than a command or a path."""
    is_allow = rules.kind == "allow"
    listed = rules.for_tool(call.tool)
    if not is_allow and call.tool in SHELL_TOOLS:  # To deny Bash is to deny every way to a shell.
        listed += rules.for_tool(SHELL_TOOL)
    fitting = (rule for rule, parsed in listed if specifier_fits(parsed, call, narrow=is_allow))
    return next(fitting, None)


def target_of(call: ToolCall, scene: Scene) -> Target:
    return scene.locate(scene.from_home(call.subject[: 2 * LONGEST_PATH].replace("\0", "")))


def tool_rulings(call: ToolCall, context: Context) -> Iterator[Ruling]:
    rule = naming(context.policy.allow, call)
    meaning = read_call(call.tool, call.input)
    if call.tool in PERSON_TOOLS:
        yield Ruling(Ground.PERSON, "it needs a person's answer")
    elif isinstance(meaning, FileRead):
        yield from _read(meaning, target_of(call, context.scene), context, rule)
    elif isinstance(meaning, FileEdit):
        yield from _edit(meaning, target_of(call, context.scene), context, rule)
    elif isinstance(meaning, Fetch) and not meaning.url:
        yield uncovered("it names no URL")
    elif rule:
        yield by_rule(rule)
    else:
        yield READ_ONLY if call.tool in UNASKED_TOOLS else NO_RULE


def _is_usable(path: str) -> bool:
    return bool(path) and "\0" not in path and len(path) <= LONGEST_PATH


def _read(read: FileRead, target: Target, context: Context, rule: Rule | None) -> Iterator[Ruling]:
    searches_here = read.searches and not read.path
    if not (_is_usable(read.path) or searches_here):
        yield _NO_PATH
    if restriction := _access.restricted(target, context, ["Read"], ["Read"]):
        yield restriction
    if rule:
        yield by_rule(rule)
    elif read.glob.startswith(("/", "~")) or ".." in read.glob:
        yield uncovered("its pattern leaves the folder")
    elif needs_no_rule(target, context.scene, planning=False, reading=True):
        yield READ_ONLY
    else:
        yield _access.allowed(target, context, "Read") or _access.reading(target, context)


def _edit(edit: FileEdit, target: Target, context: Context, rule: Rule | None) -> Iterator[Ruling]:
    if not _is_usable(edit.path):
        yield _NO_PATH
    tools = list(dict.fromkeys(["Edit", edit.tool]))
    if restriction := _access.restricted(target, context, [*tools, "Read"], tools):
        client_matches = _access.restricted(target, context, ["Edit", "Read"], ["Edit"])
        yield restriction if client_matches else restriction.as_ours()
    planning = context.mode is Mode.PLAN
    if needs_no_rule(target, context.scene, planning=planning, reading=False):
        permit = Ruling(Ground.MODE, "it is one of Claude Code's own working files")
    elif rule and not planning:
        permit = by_rule(rule)
    else:
        permit = _access.writing(target, context)
    yield permit
    dropped = _access.drops_ask([target], context)
    yield from _access.protected(
        target, context, seen=True, asked=permit.asks_anyway, dropped=dropped
    )
