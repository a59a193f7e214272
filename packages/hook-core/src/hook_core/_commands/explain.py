"""`claudenext explain`: what a call would do, in plain words."""

from typing import Annotated

import typer
from rich.text import Text

from hook_core._commands.check import tool_input
from hook_core._models.settings import model_settings
from hook_core._models.side_call import ModelError
from hook_core.cli import console, print_json
from hook_core.display import visible
from hook_core.environment import Environment
from hook_core.explain import Explanation, ask_model
from hook_core.explain import explain as explain_call
from hook_core.permissions import ToolCall

_COLOURS = {"LOW": "green", "MEDIUM": "yellow", "HIGH": "red"}


def explain(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="COMMAND",
            help="A command line in quotes. With --tool: a path, a URL, or the input as JSON.",
        ),
    ],
    tool: Annotated[str, typer.Option("--tool", "-t", help="The tool that is called.")] = "Bash",
    offline: Annotated[
        bool, typer.Option("--offline", help="Ask no model, even if that is switched on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say what a command would do and how risky it is. Runs nothing."""
    env = Environment.current()
    call = ToolCall(tool, tool_input(tool, " ".join(words)), env.cwd)
    found = explain_call(call, env)
    if not as_json:
        _show(found)
    second = None if offline else _from_model(call, found, env)
    if as_json:
        print_json(_as_json(second or found))
    elif second:
        console().print("\nThe model says:", style="bold")
        _show(second)


def _as_json(found: Explanation) -> dict[str, str]:
    return {
        "explanation": found.explanation,
        "reasoning": found.reasoning,
        "risk": found.risk,
        "riskLevel": found.risk_level,
        "source": "model" if found.by_model else "offline",
    }


def _from_model(call: ToolCall, offline: Explanation, env: Environment) -> Explanation | None:
    """The model's explanation, if that is switched on. A failure is reported, and gives None."""
    settings = model_settings(env, "explainer")
    problem = settings.problem
    if settings.enabled:
        try:
            return ask_model(call, offline, None, settings)
        except ModelError as error:
            problem = str(error)
    if problem:
        console(stderr=True).print(visible(f"No model explained it: {problem}"), style="yellow")
    return None


def _show(found: Explanation) -> None:
    out, level = console(), found.risk_level
    out.print(visible(found.explanation))
    if found.by_model:  # A command that was typed here comes with no agent's reason.
        out.print(visible(f"Why: {found.reasoning}"))
    out.print(
        Text.assemble("Risk: ", (level, f"bold {_COLOURS[level]}"), ". ", visible(found.risk))
    )
