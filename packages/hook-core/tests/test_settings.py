"""Where rules come from, whom they are trusted from, and faulty files."""

import json
import os

import pytest

from hook_core.permissions import save_rules
from support.machine import write_json

RULES = {"permissions": {"allow": ["Bash(make:*)"], "deny": ["Bash(rm:*)"]}}


def hooks(verdict):
    return verdict("make").hook, verdict("rm x").hook


@pytest.mark.parametrize("name", ["managed-settings.json", "managed-settings.d/10-a.json"])
def test_managed_files(machine, verdict, name):
    write_json(machine.env.managed_dir / name, RULES)
    assert hooks(verdict) == ("allow", "deny")


def test_managed_rules_only_drops_other_allows_and_no_deny(machine, verdict):
    managed = machine.env.managed_dir / "managed-settings.json"
    write_json(managed, {"allowManagedPermissionRulesOnly": True})
    write_json(machine.local_file, RULES)
    assert hooks(verdict) == (None, "deny")


def test_the_copy_of_server_managed_settings_only_restricts(machine, verdict):
    write_json(machine.config_dir / "remote-settings.json", RULES)
    assert hooks(verdict) == (None, "deny")


def test_an_untrusted_folders_local_file_counts_until_git_tracks_it(machine, verdict):
    machine.trust(machine.project, False)
    write_json(machine.local_file, RULES)
    assert hooks(verdict) == ("allow", "deny")
    machine.git("add", "-f", ".claude")
    assert hooks(verdict) == (None, "deny")


def test_trust_in_a_parent_folder_does_not_count(machine, verdict):
    machine.trust(machine.home)
    write_json(machine.project / ".claude/settings.json", RULES)
    assert hooks(verdict) == (None, "deny")


def test_without_a_config_folder_trust_is_recorded_in_the_home_folder(machine, verdict):
    del machine.variables["CLAUDE_CONFIG_DIR"]
    write_json(machine.project / ".claude/settings.json", RULES)
    assert verdict("make").hook is None
    (machine.config_dir / ".claude.json").rename(machine.home / ".claude.json")
    assert verdict("make").hook == "allow"


def test_a_bom_and_crlf_read_as_a_clean_file(machine, verdict):
    write_json(machine.local_file, "\ufeff" + json.dumps(RULES, indent=2).replace("\n", "\r\n"))
    assert hooks(verdict) == ("allow", "deny")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n  "permissions": {},\n}', "line "),
        ("[]", "must hold a JSON object"),
        ('{"permissions": []}', '"permissions" must be an object'),
        ('{"permissions": {"ask": 5}}', '"permissions.ask" must be a list'),
    ],
)
def test_a_faulty_file_stops_every_allow_and_no_deny(machine, verdict, content, cause):
    write_json(machine.settings_file, RULES)
    write_json(machine.local_file, content)
    assert hooks(verdict) == (None, "deny")
    [problem] = verdict("make").problems
    assert problem.startswith(str(machine.local_file))
    assert cause in problem


def test_valid_json_keeps_a_deny_of_the_wrong_type(verdict):
    assert verdict("rm x", deny="Bash(rm:*)").hook == "deny"


def test_a_pipe_in_place_of_a_settings_file_does_not_hang(machine, verdict):
    os.mkfifo(machine.settings_file)
    assert "not a regular file" in verdict("ls").problems[0]


def test_the_user_is_told_once(machine):
    machine.install("hook-core")
    write_json(machine.local_file, '{"permissions": ')
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    told = machine.fire("PreToolUse", **call)["systemMessage"]
    assert str(machine.local_file) in told
    assert "line 1, column" in told
    assert machine.fire("PreToolUse", **call) is None


def test_only_a_real_worktree_shares_the_main_checkouts_trust(machine, verdict):
    machine.git("commit", "--allow-empty", "-m", "Start")
    machine.git("worktree", "add", machine.home / "real")
    write_json(machine.home / "borrowed/.git", (machine.home / "real/.git").read_text())
    write_json(machine.home / "forged/.git", "gitdir: own")
    write_json(machine.home / "forged/own/commondir", str(machine.project / ".git"))
    for name, hook in {"real": "allow", "borrowed": None, "forged": None}.items():
        folder = machine.home / name
        write_json(folder / ".claude/settings.json", {"permissions": {"allow": ["Bash(make)"]}})
        machine.variables["CLAUDE_PROJECT_DIR"] = str(folder)
        assert verdict("make", cwd=folder).hook == hook


def test_half_a_surrogate_pair_costs_no_rule_and_survives_a_save(machine):
    machine.rules(allow=["Bash(echo \ud83d)"], deny=["Bash(rm:*)", "Bash(say \ud83d:*)"])
    machine.install("hook-core")
    assert machine.decision("rm x") == "deny"
    save_rules(machine.env, "allow", ["Bash(make é)"])
    assert '"Bash(echo \\ud83d)",\n      "Bash(make é)"' in machine.local_file.read_text()
    assert machine.run("hook-core", "lint", "--json").returncode != 2
    assert machine.errors() == ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("{}".encode("utf-16"), "not UTF-8"),
        (b'{"a": NaN}', "a number"),
        (b"[" * 100_000, "nesting"),
    ],
    ids=["utf-16", "nan", "deep"],
)
def test_a_file_that_is_not_json_names_the_cause(machine, verdict, data, cause):
    machine.settings_file.write_bytes(data)
    assert cause in verdict("make").problems[0]
