"""`hook-core check`: what would happen to a call, and why."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from hook_core._claude.tools import SUBJECTS
from hook_core._permission_hook import reply_to
from hook_core._runtime.protocol import parse_event, render
from hook_core.cli import CommandError, console, print_json
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from hook_core.files import parse_json, read_bytes
from hook_core.permissions import Ground, Mode, Outcome, Part, ToolCall, Verdict
from hook_core.permissions.judging import decide
from hook_core.permissions.store import MODES, SettingsFile, load_policy, load_scene

_COLOURS = {"allow": "green", "classifier": "cyan", "ask": "yellow", "deny": "red"}
_MOST_PARTS = 60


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
    policy = load_policy(env, [_flag_settings(text) for text in settings or ()])
    verdict = decide(call, policy, load_scene(env, call.cwd, policy))
    if as_json:
        print_json(_as_json(verdict))
    else:
        _show(verdict, env)


def tool_input(tool: str, text: str) -> dict[str, Any]:
    if tool != "Bash" and (text.lstrip().startswith("{") or tool not in SUBJECTS):
        return parse_json(Path(f"the input for {tool}"), os.fsencode(text))
    return {SUBJECTS[tool]: os.fsencode(text).decode(errors="replace")}


def _from_stdin(env: Environment) -> tuple[Environment, ToolCall]:
    event = None if sys.stdin.isatty() else parse_event(sys.stdin.buffer.read(), env, "PreToolUse")
    if event is None:
        raise CommandError(
            "give a call, as in `hook-core check 'git push'`, or a PreToolUse payload "
            "with tool_name and tool_input on standard input"
        )
    return event.env, ToolCall.of(event)


def _flag_settings(text: str) -> SettingsFile:
    if text.lstrip().startswith("{"):
        path = Path("--settings")
        return SettingsFile.read(path, "flag", parse_json(path, os.fsencode(text)))
    path = Path(text).absolute()
    if not path.exists():
        raise CommandError(f"{path}: there is no such settings file")
    return SettingsFile.read(path, "flag", parse_json(path, read_bytes(path)))


def _as_json(verdict: Verdict) -> dict[str, Any]:
    def part(part: Part) -> dict[str, Any]:
        rule = part.rule
        return {
            "text": part.text,
            "ground": part.ground,
            "reason": part.reason,
            "rule": rule and rule.text,
            "file": rule and str(rule.file),
        }

    return {
        "outcome": verdict.outcome,
        "hook": render("PreToolUse", [reply_to(verdict, ())]),
        "reason": verdict.reason,
        "mode": verdict.mode,
        "decided_by": part(verdict.part),
        "parts": [part(each) for each in verdict.parts],
        "problems": verdict.problems,
    }


def _show(verdict: Verdict, env: Environment) -> None:
    out = console()
    for problem in verdict.problems:
        out.print(visible(f"Faulty settings, so the hook allows nothing: {problem}\n"), style="red")
    parts = verdict.parts if len(verdict.parts) <= _MOST_PARTS else (verdict.part,)
    for part in parts:
        label = "allow" if part.settled else "deny" if part.ground is Ground.DENY_RULE else "ask"
        if part.ground is Ground.UNCOVERED:
            label = "open"
        text = visible(part.text if len(part.text) < 400 else part.text[:400] + "…")
        style = _COLOURS.get(label, "yellow")
        out.print(Text.assemble((f"  {label:<7}", style), text.replace("\n", "\n" + " " * 9)))
        source = f" ({short_path(part.rule.file, env.home)})" if part.rule else ""
        out.print(" " * 9 + visible(part.reason + source), style="dim")
    if parts is not verdict.parts:
        out.print(f"  … and {len(verdict.parts) - 1:,} more; --json lists them")
    if verdict.hook:
        how = f"the hook answers {verdict.hook}"
    elif verdict.outcome is Outcome.CLASSIFIER:
        how = "Claude Code's safety check decides"
    else:
        how = "the hook leaves it to Claude Code"
    style = f"bold {_COLOURS[verdict.outcome]}"
    out.print(
        Text.assemble("\nOutcome: ", (verdict.outcome, style), f" ({verdict.mode} mode; {how})")
    )
