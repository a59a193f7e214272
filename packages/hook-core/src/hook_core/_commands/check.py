"""`claudenext check`: what would happen to a call, and why."""

import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from hook_core._claude.settings import read_flag_settings
from hook_core._claude.tools import SHELL_TOOL, SUBJECTS
from hook_core._runtime.protocol import parse_event, render
from hook_core.calls import input_for
from hook_core.cli import CommandError, print_json
from hook_core.display import short_path, shorten, visible
from hook_core.environment import Environment
from hook_core.files import parse_json
from hook_core.permissions import Ground, Mode, Outcome, Part, ToolCall, Verdict
from hook_core.permissions.judging import decide
from hook_core.permissions.store import MODES, SettingsFile, load_policy, load_scene

_COLOURS = {
    "allow": "green",
    "classifier": "cyan",
    "ask": "yellow",
    "open": "yellow",
    "deny": "red",
}
_MOST_PARTS = 60
_LONGEST_PART = 400
_INDENT = " " * 9


def check(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CALL",
            help="A command line in quotes. With --tool: a path, a URL, or the input as JSON.",
            show_default=False,
        ),
    ] = None,
    tool: Annotated[str, typer.Option("--tool", "-t", help="The tool that is called.")] = "Bash",
    mode: Annotated[
        str | None,
        typer.Option(help=f"One of {', '.join(Mode)}.", autocompletion=lambda: list(Mode)),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|JSON", help="More settings, as `claude --settings` takes them."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show what would happen to a call, and which rule decides. Runs nothing.

    With no CALL, reads a PreToolUse payload from standard input.
    """
    env = Environment.current()
    if words or tool not in SUBJECTS:
        call = ToolCall(tool, tool_input(tool, " ".join(words or ())), env.cwd)
    else:
        env, call = _from_stdin(env)
    if mode is not None:
        if mode not in MODES:
            raise CommandError(f"there is no mode {mode!r}; use one of {', '.join(Mode)}")
        call = replace(call, mode=MODES[mode])
    policy = load_policy(env, [_flag_settings(text, env) for text in settings or ()])
    verdict = decide(call, policy, load_scene(env, call.cwd, policy))
    if as_json:
        print_json(_as_json(verdict))
    else:
        _show(verdict, env)


def tool_input(tool: str, text: str) -> Mapping[str, Any]:
    """A tool's input from what was typed: its subject, or all of it as JSON."""
    typed = os.fsencode(text)
    looks_like_json = text.lstrip().startswith("{") and tool != SHELL_TOOL
    if looks_like_json or tool not in SUBJECTS:
        return parse_json(Path(f"the input for {tool}"), typed)
    return input_for(tool, typed.decode(errors="replace"))


def _from_stdin(env: Environment) -> tuple[Environment, ToolCall]:
    event = None if sys.stdin.isatty() else parse_event(sys.stdin.buffer.read(), env, "PreToolUse")
    if event is None:
        raise CommandError(
            "give a call, as in `claudenext check 'git push'`, or a PreToolUse payload "
            "with tool_name and tool_input on standard input"
        )
    return event.env, ToolCall.of(event)


def _flag_settings(text: str, env: Environment) -> SettingsFile:
    file = read_flag_settings("--settings", text, env.cwd, "flag")
    if not file.is_parsed:
        raise CommandError(file.problem)
    return file


def _as_json(verdict: Verdict) -> dict[str, Any]:
    from hook_core._permission_hook import reply_to  # It brings the ledger's types with it.

    return {
        "outcome": verdict.outcome,
        "hook": render("PreToolUse", [reply_to(verdict, ())]),
        "reason": verdict.reason,
        "mode": verdict.mode,
        "decided_by": _part_as_json(verdict.part),
        "parts": [_part_as_json(part) for part in verdict.parts],
        "problems": verdict.problems,
    }


def _part_as_json(part: Part) -> dict[str, Any]:
    rule = part.rule
    return {
        "text": part.text,
        "ground": part.ground,
        "reason": part.reason,
        "rule": rule and rule.text,
        "file": rule and str(rule.file),
    }


def _show(verdict: Verdict, env: Environment) -> None:
    """Styled by Typer, since importing rich would add a quarter to this command's time."""
    lines = "\n".join(_lines(verdict, env))
    typer.echo(lines, color=False if os.environ.get("NO_COLOR") else None)


def _lines(verdict: Verdict, env: Environment) -> Iterator[str]:
    for problem in verdict.problems:
        warning = visible(f"Faulty settings, so the hook allows nothing: {problem}")
        yield typer.style(warning, fg="red") + "\n"
    if len(verdict.parts) <= _MOST_PARTS:
        for part in verdict.parts:
            yield from _lines_of_part(part, env)
    else:
        yield from _lines_of_part(verdict.part, env)
        yield f"  … and {len(verdict.parts) - 1:,} more; --json lists them"
    outcome = typer.style(verdict.outcome, fg=_COLOURS[verdict.outcome], bold=True)
    yield f"\nOutcome: {outcome} ({verdict.mode} mode; {_who_decides(verdict)})"


def _lines_of_part(part: Part, env: Environment) -> Iterator[str]:
    label = _label(part)
    text = visible(shorten(part.text, _LONGEST_PART)).replace("\n", "\n" + _INDENT)
    yield typer.style(f"  {label:<7}", fg=_COLOURS[label]) + text
    source = f" ({short_path(part.rule.file, env.home)})" if part.rule else ""
    yield typer.style(_INDENT + visible(part.reason + source), dim=True)


def _label(part: Part) -> str:
    if part.settled:
        return "allow"
    if part.ground is Ground.DENY_RULE:
        return "deny"
    return "open" if part.ground is Ground.UNCOVERED else "ask"


def _who_decides(verdict: Verdict) -> str:
    if verdict.hook:
        return f"the hook answers {verdict.hook}"
    if verdict.outcome is Outcome.CLASSIFIER:
        return "Claude Code's safety check decides"
    return "the hook leaves it to Claude Code"
