"""`done-gate init`: show a project's checks, and write them to its settings on a yes."""

from pathlib import Path
from typing import Any

import typer
from rich.text import Text

from done_gate._commands.timeline import safe
from done_gate._events import KINDS, Kind
from done_gate._init.history import used_checks
from done_gate._init.manifests import Found, declared_checks
from done_gate._settings import load_settings
from hook_core.cli import CommandError, console
from hook_core.config import project_file
from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, read_json

_MOST_OF_A_KIND = 4
_WORTH_REQUIRING: dict[Kind, str] = {
    "test": "the tests",
    "build": "the build",
    "types": "the type check",
}
"""The first of these that a project has."""


def init_project(*, yes: bool) -> int:
    """Returns the exit status."""
    env = Environment.current()
    file = project_file(Path.cwd())
    try:
        return _init(file, env, yes)
    except FileError as error:
        raise CommandError(str(error)) from error


def _init(file: Path, env: Environment, yes: bool) -> int:
    root = file.parent.parent
    own = _gate_section(read_json(file), file)
    found = _distinct([*used_checks(root, env.config_dir / "projects"), *declared_checks(root)])
    if not found:
        _say(f"No checks were found in {short_path(root, env.home)}.")
        _say('Name yours in .claude/claudenext.json: {"gate": {"probes": {"test": "./check.sh"}}}')
        return 1
    new = [each for each in found if each.kind not in own.get("probes", {})]
    kinds = {each.kind for each in found}
    is_decided = "require" in own or bool(load_settings(root, env).require)
    required = [] if is_decided else [kind for kind in _WORTH_REQUIRING if kind in kinds][:1]
    where = short_path(file, env.home)
    if not new and not required:
        _say(f"{where} already names this project's checks.")
        return 0
    _show(new, required)
    if not yes and not _agrees(f"Write this to {safe(where)}?"):
        _say("Nothing was written.")
        return 0
    edit_json(file, lambda content: _add(content, file, new, required))
    _say(f"Wrote {where}.")
    return 0


def _distinct(found: list[Found]) -> list[Found]:
    first: dict[tuple[str, str], Found] = {}
    for each in found:
        first.setdefault((each.kind, each.command), each)
    by_kind = ([each for each in first.values() if each.kind == kind] for kind in KINDS)
    return [each for of_a_kind in by_kind for each in of_a_kind[:_MOST_OF_A_KIND]]


def _gate_section(content: dict[str, Any], file: Path) -> dict[str, Any]:
    section = content.get("gate", {})
    if isinstance(section, str):
        return {"mode": section}
    if not isinstance(section, dict) or not isinstance(section.get("probes", {}), dict):
        raise CommandError(f'{file}: "gate" and "gate.probes" must be objects.')
    return section


def _add(content: dict[str, Any], file: Path, new: list[Found], required: list[Kind]) -> None:
    content["gate"] = section = _gate_section(content, file)
    for kind in dict.fromkeys(each.kind for each in new):
        commands = [each.command for each in new if each.kind == kind]
        section.setdefault("probes", {}).setdefault(kind, commands)
    if required:
        section.setdefault("require", required)


def _show(new: list[Found], required: list[Kind]) -> None:
    width = max((len(each.command) for each in new), default=0)
    for each in new:
        line = f"  {each.kind:<7}{safe(each.command):<{width}}  "
        console().print(Text.assemble(line, (safe(each.source), "dim")))
    for kind in required:
        _say(f"A turn that changes code will be sent back unless {_WORTH_REQUIRING[kind]} passed.")


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question)
    except typer.Abort:  # Nobody is there to answer.
        console().print()
        return False


def _say(line: str) -> None:
    console().print(Text(safe(line)))
