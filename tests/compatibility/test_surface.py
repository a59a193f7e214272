"""What programs are written against. A snapshot may gain lines; a release never loses one."""

import contextlib
import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
from importlib.metadata import entry_points

import pytest
import typer.main

from panel_app._model.entry import Action
from support.github_data import URL, check, commit, pull
from support.machine import BIN, SESSION
from support.panel import Faceless, free_port

PACKAGES = ["hook_core", "done_gate", "panel_app", "gh_monitor"]
SCRIPTS = {
    point.name: point.module
    for point in entry_points(group="console_scripts")
    if point.module.partition(".")[0] in PACKAGES
}
TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


def shape(value, path="$"):
    """Each place in a JSON value, with its type."""
    found = {f"{path}: {TYPES.get(type(value), 'number')}"}
    if isinstance(value, dict):
        found = found.union(*(shape(item, f"{path}.{key}") for key, item in value.items()))
    elif isinstance(value, list):
        found = found.union(*(shape(item, f"{path}[]") for item in value))
    return found


def shapes(values):
    return "\n".join(sorted(set().union(*map(shape, values))))


def parameters(function):
    bare = [
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else ...
        )
        for each in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("Ellipsis", "...")


def described(name, value):
    if isinstance(value, enum.EnumType):
        yield from (f"{name}.{member.name} = {member.value}" for member in value)
    elif inspect.isclass(value):
        yield name + (parameters(value) if dataclasses.is_dataclass(value) else "")
        for member, inside in vars(value).items():
            if not member.startswith("_") and not inspect.ismemberdescriptor(inside):
                yield from described(f"{name}.{member}", getattr(value, member))
    else:
        yield name + (parameters(value) if inspect.isroutine(value) else "")


def test_python(snapshot):
    lines = []
    for package in map(importlib.import_module, PACKAGES):
        inner = [found.name for found in pkgutil.iter_modules(package.__path__)]
        if package.__name__ == "hook_core":
            inner += [f"records.{writer}" for writer in ("core", "gate", "monitor", "panel")]
        for name in (name for name in inner if not name.startswith("_")):
            module = importlib.import_module(f"{package.__name__}.{name}")
            for export in module.__all__:
                lines += described(f"{module.__name__}.{export}", getattr(module, export))
    assert "\n".join(lines) == snapshot


def test_commands_and_flags(snapshot):
    def usage(name, command):
        assert command.help, name
        yield " ".join([name, *("|".join(parameter.opts) for parameter in command.params)])
        for inner, subcommand in sorted(getattr(command, "commands", {}).items()):
            yield from usage(f"{name} {inner}", subcommand)

    apps = {name: importlib.import_module(module).app for name, module in sorted(SCRIPTS.items())}
    lines = [
        line for name, app in apps.items() for line in usage(name, typer.main.get_command(app))
    ]
    assert "\n".join(lines) == snapshot


@pytest.mark.parametrize(
    "command",
    [
        "claudenext doctor",
        "claudenext status --session 1",
        "done-gate replay --example",
        "done-gate status --session 1",
        "gh-monitor list --all",
        "hook-core check rm",
        "hook-core explain rm",
        "hook-core lint",
        "hook-core log",
        "hook-core suggest",
        "hook-core undo",
    ],
)
def test_json(machine, restore, printed, snapshot, command):
    restore("ledger.jsonl")
    restore("saved-rules.json")
    machine.rules(deny=["Bash(rm:*)"], allow=["Bash(rm x)", "Bash(cargo test:*)"])
    for number in range(3):
        call = {"tool": "Bash", "subject": f"go test ./t{number}", "id": f"c{number}"}
        machine.session(SESSION).append("call", **call, cwd=machine.project, mode="default")
        machine.session(SESSION).append("result", **call, ok=True)
    machine.session(SESSION).append("ask", request="r", tool="Bash", subject="make", card=False)
    if "doctor" in command:
        machine.variables["PATH"] = str(BIN)  # So that it finds no Claude Code to run.
        machine.config(port=free_port())
    assert shapes(printed(*command.split())) == snapshot


@pytest.mark.parametrize("command", ["status", "watch --until green"])
def test_json_of_the_monitor(github, printed, snapshot, command):
    github.put(pull(commit(check("test"))))
    assert shapes(printed("gh-monitor", *command.split(), URL)) == snapshot


def test_the_panels_wire(machine, snapshot):
    machine.config(port=free_port(), sound=False)
    with contextlib.closing(Faceless(machine.env)) as panel:
        seen = {"health": panel.call("GET", "/health"), "bad": panel.call("POST", "/ask", b"{}")}
        for action in (each for each in Action if each is not Action.CONFIRM):
            asked = panel.ask(
                suggested_rule="Bash(make:*)", session_id="s", cwd=str(machine.project)
            )
            seen.setdefault("status", panel.status())
            panel.click(action, message="Why" * (action is Action.DENY))
            seen[action.name] = panel.answer(asked)
    assert "\n".join(f"{name}: {json.dumps(reply)}" for name, reply in seen.items()) == snapshot
