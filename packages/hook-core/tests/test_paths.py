"""Path rules, for file tools and for commands, and protected paths in each mode."""

import pytest

from support.machine import write_json

DENY = ["Read(.env)", "Read(~/.ssh/**)", "Edit(gen/**)"]


@pytest.mark.parametrize(
    "line",
    [
        "head -n 1 .env", "grep -e x .env", "grep -f .env x", "cat .en*", "sudo cat sub/.env",
        "echo $(cat .env)", "cat ~/.ssh/id", 'cat "$HOME/.ssh/id"', "cd ~ && cat .ssh/id",
        "cat {home}/keys/id", "for f in a .env; do cat $f; done", "git diff .env", "mv .env x",
        "dd if=.env", "bash -c 'ls > gen/x'", "cd gen; touch x", "cp a gen", "sed -i s/a/b/ gen/x",
        "curl -o gen/x u", "{ ls; } >> gen/x", "rm -rf gen", "ls | tee -a gen/x",
    ],
)  # fmt: skip
def test_commands_meet_the_path_rules(machine, verdict, line):
    (machine.project / ".env").touch()
    (machine.home / "keys").mkdir()
    (machine.home / ".ssh").symlink_to(machine.home / "keys")
    assert verdict(line, allow=["Bash"], deny=DENY).hook == "deny"


@pytest.mark.parametrize(
    "line", ["echo .env", "grep .env a", "cat gen/x", "cp gen/x y", "cat '~'/.ssh/id", "cat .env.x"]
)
def test_a_path_that_is_not_touched_is_not_denied(verdict, line):
    assert verdict(line, allow=["Bash"], deny=DENY).hook == "allow"


def test_a_negation_cannot_undo_another_files_deny(machine, verdict):
    write_json(machine.settings_file, {"permissions": {"deny": ["Read(*.env)"]}})
    assert verdict("prod.env", "Read", deny=["Read(!prod.env)"]).hook == "deny"


def test_a_negation_cannot_reopen_a_denied_folder(verdict):
    assert verdict("src/ok.py", "Write", deny=["Edit(src/**)", "Edit(!src/ok.py)"]).hook == "deny"


def test_write_rules_apply_to_write_alone_and_slash_is_absolute(machine, verdict):
    rule = f"Write({machine.home}/notes/**)"
    assert verdict("{home}/notes/a", "Write", deny=[rule]).hook == "deny"
    assert verdict("{home}/notes/a", "Edit").hook is None


def test_a_project_behind_a_symlink_is_still_the_project(machine, verdict):
    link = machine.home / "link"
    link.symlink_to(machine.project)
    machine.variables["CLAUDE_PROJECT_DIR"] = str(link)
    assert verdict(f"{link}/src/a", "Write", cwd=link, allow=["Edit(src/**)"]).hook == "allow"
    assert verdict("{project}/src/a", "Write", cwd=link, deny=["Edit(/src/**)"]).hook == "deny"


def test_searches_meet_read_rules(verdict):
    assert verdict("secrets", "Grep", deny=["Read(secrets/**)"]).hook == "deny"
    assert verdict("", "Glob", given={"pattern": "/etc/*"}).outcome == "ask"


@pytest.mark.parametrize(
    ("path", "default", "bypass"),
    [
        (".git/hooks/x", None, "ask"),
        (".GIT/config", None, "ask"),
        (".claude/claudenext.json", None, "ask"),
        ("~/.claude/settings.json", None, "ask"),
        ("~/.zshrc", None, "ask"),
        (".claude/worktrees/w/.claude/settings.json", None, "ask"),
        ("~/.claudenext/config.json", "ask", "ask"),
        (".claude/skills/s/SKILL.md", None, "allow"),
        (".npmrc", None, "allow"),
        (".claude/worktrees/w/a.py", "allow", "allow"),
    ],
)
def test_protected_paths(verdict, path, default, bypass):
    """Where the hook says nothing in default mode, Claude Code asks by itself."""
    assert verdict(path, "Write", allow=["Write"]).hook == default
    assert verdict(path, "Write", mode="bypassPermissions").hook == bypass
    assert verdict(f"echo x > {path}", allow=["Bash"], mode="bypassPermissions").hook == bypass


def test_a_write_that_claude_code_does_not_see_is_asked_about(verdict):
    assert verdict("curl -o .git/hooks/x u", allow=["Bash(curl:*)"]).hook == "ask"


@pytest.mark.parametrize(
    ("path", "mode"),
    [
        ("~/.claude/projects/p/memory/a.md", "default"),
        (".claude/agent-memory/a/b.md", "default"),
        ("~/.claude/plans/a.md", "plan"),
        ("~/.claude/plans/a.md", "bypassPermissions"),
    ],
)
def test_claude_codes_working_files_are_not_protected(verdict, path, mode):
    found = verdict(path, "Write", mode=mode)
    assert (found.outcome, found.hook) == ("allow", None)
