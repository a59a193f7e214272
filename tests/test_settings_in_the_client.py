"""What we make of settings files, flags and lint's advice, held to the real client."""

import json
import random
import re

import pytest

from hook_core._claude.settings import read_settings
from hook_core._claude.settings._schema import REQUIREMENTS
from scripted_host import bash
from support.machine import write_json

WRONG_VALUES = ("bogus", 5)
ODD_FILES = {
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-le"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "cp1252": lambda text: text.replace("{", '{"language": "français", ', 1).encode("cp1252"),
    "a space that JSON lacks": lambda text: f"{text}\N{NO-BREAK SPACE}".encode(),
    "a forgiven value": lambda text: text.replace("{", '{"theme": "bogus", ', 1).encode(),
    "no hooks": lambda text: with_hooks(text, None),
    "a hook of no known type": lambda text: with_hooks(text, [{"hooks": [{"type": "bogus"}]}]),
}


def scope_files(machine):
    project_file = machine.project / ".claude/settings.json"
    return {"user": machine.settings_file, "project": project_file, "local": machine.local_file}


def allowing(scope):
    return {"permissions": {"allow": [f"Bash(make {scope})"]}}


def with_hooks(text, groups):
    return json.dumps({**json.loads(text), "hooks": {"PreToolUse": groups}}).encode()


def with_wrong_value(key):
    value = next(value for value in WRONG_VALUES if not REQUIREMENTS[key].accepts(value))
    parent, _, name = key.rpartition(".")

    def save(text):
        content = json.loads(text)
        holder = content.setdefault(parent, {}) if parent else content
        holder[name] = value
        return json.dumps(content).encode()

    return save


def test_we_call_a_file_faulty_just_when_the_client_drops_it(machine, client):
    keys = ["permissions.defaultMode", "hooks.PermissionRequest"]
    keys += random.Random(1).sample(sorted(REQUIREMENTS), 5)
    savers = [*ODD_FILES.items(), *((key, with_wrong_value(key)) for key in keys)]
    files = scope_files(machine)
    machine.local_file.parent.mkdir()
    for start in range(0, len(savers), len(files)):
        we_load = {}
        for (name, save), (scope, path) in zip(savers[start:], files.items(), strict=False):
            path.write_bytes(save(json.dumps(allowing(scope))))
            we_load[name] = not read_settings(path, scope).fault
        calls = client([*(bash(f"make {scope}") for scope in files), "Done."]).calls
        assert dict(zip(we_load, (call.ran for call in calls), strict=True)) == we_load


@pytest.mark.parametrize(
    ("arguments", "loaded"),
    [
        ([], ["user", "project", "local"]),
        (["--setting-sources", "user"], ["user"]),
        (["--managed-settings", '{"allowManagedPermissionRulesOnly": true}'], []),
    ],
    ids=["plain", "setting-sources", "managed rules only"],
)
def test_our_allow_comes_only_from_what_the_client_loaded(machine, client, arguments, loaded):
    files = scope_files(machine)
    for scope, path in files.items():
        content = allowing(scope)
        content["permissions"]["deny"] = [f"Bash(git tag {scope})"]
        write_json(path, content)
    machine.install("hook-core")
    script = [
        bash(line) for scope in files for line in (f"(make {scope})", f"git -C . tag {scope}")
    ]
    calls = client([*script, "Done."], args=arguments, on_ask="deny").calls
    wanted = [("allow" if scope in loaded else "ask", "deny") for scope in files]
    assert [call.decision for call in calls] == [each for pair in wanted for each in pair]


def test_following_lints_advice_denies_what_was_meant_and_no_more(machine, client):
    machine.rules(deny=["Bash(make * :*)", "Bash(git * gc:*)"])
    findings = map(json.loads, machine.run("hook-core", "lint", "--json").stdout.splitlines())
    advised = [rule for found in findings for rule in re.findall(r"Bash\(.*?\)", found["fix"])]
    machine.rules(allow=["Bash"], deny=advised)
    denied = ["make a :b", "git -C . gc", "git -C . gc --quiet"]
    spared = ["make a b", "git -C . status"]
    calls = client([*map(bash, denied + spared), "Done."]).calls
    assert [call.input["command"] for call in calls if not call.ran] == denied
