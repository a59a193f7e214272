"""Where rules come from, whom they are trusted from, and faulty files."""

import json
import os
import time

import pytest

from hook_core.files import FileError
from hook_core.permissions import save_rules
from hook_core.permissions.store import load_policy, load_scene
from support.machine import write_json

RULES = {"permissions": {"allow": ["Bash(make:*)"], "deny": ["Bash(rm:*)"]}}
NEEDS_OUR_ALLOW = "(make)"


def hooks(verdict):
    return verdict(NEEDS_OUR_ALLOW).hook, verdict("rm x").hook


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
    assert verdict(NEEDS_OUR_ALLOW).hook is None
    (machine.config_dir / ".claude.json").rename(machine.home / ".claude.json")
    assert verdict(NEEDS_OUR_ALLOW).hook == "allow"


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
        ('{"permissions": {"defaultMode": "bogus"}}', '"permissions.defaultMode" must be'),
        ('{"cleanupPeriodDays": "30"}', '"cleanupPeriodDays" must be a number'),
        ('{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}', '"hooks.PreToolUse"'),
        ("{}\N{NO-BREAK SPACE}", "line 1, column 3"),
    ],
)
def test_a_faulty_file_stops_every_allow_and_no_deny(machine, verdict, content, cause):
    write_json(machine.settings_file, RULES)
    write_json(machine.local_file, content)
    assert hooks(verdict) == (None, "deny")
    [problem] = verdict(NEEDS_OUR_ALLOW).problems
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
        assert verdict(NEEDS_OUR_ALLOW, cwd=folder).hook == hook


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
        ("{}".encode("utf-16-be"), "save it as UTF-8"),
        (b'{"a": NaN}', "a number"),
        (b"[" * 100_000, "nesting"),
    ],
    ids=["utf-16-be", "nan", "deep"],
)
def test_a_file_that_is_not_json_names_the_cause(machine, verdict, data, cause):
    machine.settings_file.write_bytes(data)
    assert cause in verdict(NEEDS_OUR_ALLOW).problems[0]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_what_the_client_can_decode_reads_as_a_clean_file(machine, verdict, encoding):
    text = json.dumps({"language": "français", **RULES}, ensure_ascii=False)
    machine.settings_file.write_bytes(text.encode(encoding))
    assert hooks(verdict) == ("allow", "deny")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_what_the_client_cannot_decode_only_restricts(machine, verdict, encoding):
    machine.settings_file.write_bytes(json.dumps(RULES).encode(encoding))
    assert hooks(verdict) == (None, "deny")


def test_a_save_to_utf_16_keeps_every_character(machine):
    machine.local_file.parent.mkdir()
    machine.local_file.write_text('{"language": "français"}', "utf-16")
    save_rules(machine.env, "allow", ["Bash(a)"])
    saved = json.loads(machine.local_file.read_bytes())
    assert saved == {"language": "français", "permissions": {"allow": ["Bash(a)"]}}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            '{"language": "français", "permissions": {"allow": ["Bash(fi)"]}}'.encode("cp1252"),
            "UTF-8",
        ),
        (b'{"permissions": {"deny": ["Read"], "allow": ["Bash(fi)"], "deny": []}}', "stands twice"),
        (b'{"env": {"A": "1", "A": "2"}, "permissions": {"allow": ["Bash(fi)"]}}', "stands twice"),
    ],
    ids=["cp1252", "list twice", "variable twice"],
)
def test_no_command_rewrites_a_file_with_loss(machine, data, cause):
    machine.local_file.parent.mkdir()
    machine.local_file.write_bytes(data)
    with pytest.raises(FileError, match=cause):
        save_rules(machine.env, "allow", ["Bash(a)"])
    refused = machine.run("hook-core", "install", "--project")
    assert (refused.returncode, cause in refused.stderr) == (2, True)
    assert machine.run("hook-core", "lint", "--fix").returncode == 1
    assert machine.local_file.read_bytes() == data


@pytest.mark.parametrize("length", [0, 1, 30, -1])
def test_the_last_good_deny_rules_hold_while_a_file_is_half_written(machine, verdict, length):
    write_json(machine.local_file, RULES)
    assert hooks(verdict) == ("allow", "deny")
    write_json(machine.local_file, json.dumps(RULES)[:length])
    assert hooks(verdict) == (None, "deny")
    assert verdict("rm x").part.rule.file == machine.local_file


def test_they_hold_in_a_process_that_never_saw_the_good_file(machine):
    machine.install("hook-core")
    write_json(machine.local_file, RULES)
    assert machine.decision("rm x") == "deny"
    machine.close()
    write_json(machine.local_file, '{"permissions": {"all')
    assert machine.decision("rm x") == "deny"


def test_a_rule_that_was_removed_on_purpose_does_not_come_back(machine, verdict):
    write_json(machine.local_file, RULES)
    assert verdict("rm x").hook == "deny"
    machine.local_file.unlink()
    assert verdict("rm x").hook is None
    write_json(machine.local_file, "")
    os.utime(machine.local_file, (time.time() - 60,) * 2)
    assert verdict("rm x").hook is None
    write_json(machine.local_file, "{")
    assert verdict("rm x").hook is None


def test_the_copy_of_the_deny_rules_holds_no_credential(machine, verdict):
    verdict("ls", deny=["Bash(rm:*)", "Bash(PGPASSWORD=hunter22 psql:*)"])
    [copy] = (path for path in machine.state_dir.rglob("*") if path.is_file())
    assert json.loads(copy.read_text())["permissions"]["deny"] == ["Bash(rm:*)"]
    assert copy.stat().st_mode & 0o077 == 0


def test_the_scene_leads_to_the_targets_of_linked_settings(machine):
    dotfiles = machine.home / "dotfiles"
    write_json(dotfiles / "user.json", RULES)
    machine.settings_file.symlink_to(dotfiles / "user.json")
    (machine.project / ".claude").symlink_to(dotfiles)
    scene = load_scene(machine.env, machine.project, load_policy(machine.env))
    targets = {f"{dotfiles}/{name}.json" for name in ("user", "settings", "settings.local")}
    assert targets <= set(scene.forms(*scene.settings_files))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("managed/managed-settings.json", {"allowManagedPermissionRulesOnly": "true"}),
        ("managed/managed-settings.json", {"policyHelper": {"path": "/usr/bin/policy"}}),
        (".claude/remote-settings.json", {"allowManagedPermissionRulesOnly": True}),
    ],
)
def test_an_organisation_can_keep_the_hook_from_allowing(machine, verdict, name, content):
    write_json(machine.local_file, RULES)
    write_json(machine.home / name, content)
    assert hooks(verdict) == (None, "deny")


def test_settings_from_a_server_displace_the_managed_files(machine, verdict):
    write_json(machine.env.managed_dir / "managed-settings.json", RULES)
    write_json(machine.config_dir / "remote-settings.json", {"model": "a"})
    assert hooks(verdict) == (None, "deny")


def test_two_stars_reach_any_depth_as_in_zsh(machine, verdict):
    for name in ("key.top", "a/b/c/key.deep"):
        write_json(machine.project / name, "")
        assert verdict("cat **/key*", deny=[f"Read(/{name})"]).hook == "deny"
    assert verdict("cat **/key*", deny=["Read(.env)"]).outcome == "allow"
