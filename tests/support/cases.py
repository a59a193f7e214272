"""The case files: model-labelled calls, and decisions recorded from the real client."""

import json
from dataclasses import replace
from pathlib import Path

from hook_core.permissions import ToolCall
from hook_core.permissions.judging._decide import decide
from hook_core.permissions.store import MODES, SettingsFile, load_policy, load_scene
from support.machine import write_json

DATA = Path(__file__).parents[2] / "packages/hook-core/tests/data"


def load(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def lay_out(machine, case):
    """Build the case's files on `machine`, and return the case with its paths filled in."""
    text = json.dumps(case).replace("{project}", str(machine.project))
    case = json.loads(text.replace("{home}", str(machine.home)))
    cwd = Path(case.setdefault("cwd", str(machine.project)))
    if cwd == machine.home / "wt":
        machine.git("commit", "-q", "--allow-empty", "-m", "Start")
        machine.git("worktree", "add", "-q", cwd)
    for name in ("a.txt", ".env", "sub/s.txt", "src/s.py", "secrets/k", "../other/o.txt"):
        write_json(machine.project / name, "x\n")
    for link, target in case.get("symlinks", {}).items():
        if not Path(target).exists():
            Path(target).mkdir()
        Path(link).symlink_to(target)
    files = {
        "user": machine.settings_file,
        "project": machine.project / ".claude/settings.json",
        "local": machine.local_file,
        "cwd_project": cwd / ".claude/settings.json",
        "cwd_local": cwd / ".claude/settings.local.json",
    }
    case.setdefault("settings", {"local": {"permissions": case.get("permissions")}})
    for source, content in case["settings"].items():
        if source != "flag":
            write_json(files[source], content)
    machine.trust(cwd, case.get("trusted", True))
    machine.variables["CLAUDE_PROJECT_DIR"] = str(cwd)
    return case


def verdict_on(machine, case):
    case = lay_out(machine, case)
    env = replace(machine.env, cwd=Path(case["cwd"]))
    flag = case["settings"].get("flag")
    flags = [SettingsFile.read(machine.home / "tmp/flag.json", "flag", flag)] if flag else []
    cwd = Path(case.get("shell_cwd", case["cwd"]))
    call = ToolCall(case["tool_name"], case["tool_input"], cwd, MODES.get(case["mode"]))
    policy = load_policy(env, flags)
    return decide(call, policy, load_scene(env, cwd, policy))
