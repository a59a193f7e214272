"""bypassPermissions, where Claude Code drops our ask about a call that edits a path it protects."""

import pytest

from support.machine import write_json

ASK = ["Bash(git tag:*)"]


@pytest.fixture
def bypassing(verdict):
    return lambda *call, **rules: verdict(*call, mode="bypassPermissions", **rules)


@pytest.mark.parametrize(
    "line",
    ["echo x > .git/hooks/pre-commit", "cp a .git/hooks/", "tee -a .git/config", "rm -rf .claude",
     "echo x >> ~/.bashrc", "sed -i s/a/b/ .claude/settings.local.json", "mv a ~/.claude.json",
     "touch .git/modules/a/hooks/b", "sort -o .git/config a && touch .envrc",
     "touch ~/.claudenext/config.json .vscode", "git -C . tag v2 && rm -f .git/index.lock",
     "sh -c 'git tag v2'; cp .git/HEAD a", "mkdir .husky; $TOOL x",
     "cp a/settings.json .claude/", "cp a/* .claude/", "cp -r a/. .claude/",
     "rm -rf .git && git init", "mv .git /tmp/old", "rm -r .git/objects",
     'echo x > "$(git rev-parse --git-dir)/hooks/a"'],
)  # fmt: skip
def test_where_an_ask_would_be_dropped_it_takes_a_person(bypassing, line):
    found = bypassing(line, ask=ASK, deny=["Bash(curl:*)"])
    assert (found.outcome, found.hook, found.needs_person) == ("deny", "deny", True)
    assert "let it through" in found.reason


@pytest.mark.parametrize(
    "line",
    ["git -C . tag v2", "git tag v2 && rm -f .git/index.lock", "sort -o .git/config a",
     "chmod +x .git/hooks/a", "chmod 0 .claude/settings.json", "chmod -R 0 .git",
     "echo x > ~/.claudenext/config.json"],
)  # fmt: skip
def test_an_ask_that_holds_stays_an_ask(bypassing, line):
    found = bypassing(line, ask=ASK)
    assert (found.hook, found.needs_person) == ("ask", False)


@pytest.mark.parametrize(
    "line",
    ["rm .git/index.lock", "mkdir -p .claude/scripts", "mkdir -p .claude .git/hooks",
     "echo x > .vscode/settings.json", "echo x >> .git/info/exclude", "cp .git/config a",
     "cp README.md .claude/", "rm -rf /tmp/clone/.git vendor/a/.git", "cd vendor && rm -rf .git",
     "cp -r .git /tmp/copy", "chmod +x .claude/scripts/a.sh"],
)  # fmt: skip
def test_other_protected_paths_get_no_opinion(bypassing, line):
    found = bypassing(line, ask=ASK)
    assert (found.outcome, found.hook) == ("allow", None)


def test_a_deny_rule_is_no_matter_for_a_card(bypassing):
    found = bypassing("curl a > .git/hooks/a", deny=["Bash(curl:*)"])
    assert (found.hook, found.needs_person) == ("deny", False)


@pytest.mark.parametrize(
    ("path", "rule", "hook"),
    [
        (".git/hooks/pre-commit", "Edit(.git/hooks/pre-commit)", None),
        ("~/.zshrc", "Edit(~/.zshrc)", None),
        (".git/hooks/pre-commit", "Edit(.git/hooks/**)", "deny"),
        (".git/hooks/pre-commit", "Edit(.git/hooks)", "deny"),
        (".git/hooks/pre-commit", "Edit", "deny"),
        (".claude/settings.json", "Edit(.claude/settings.json)", "deny"),
        ("~/.claudenext/config.json", "Edit(~/.claudenext/config.json)", "ask"),
    ],
)
def test_a_rule_for_the_very_file_lets_it_through_but_for_settings(bypassing, path, rule, hook):
    assert bypassing(path, "Edit", allow=[rule]).hook == hook


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "bypassPermissions"])
def test_the_target_of_a_symlinked_settings_file_is_protected(machine, verdict, mode):
    real = machine.project / "dotfiles/claude.json"
    write_json(real, {"permissions": {"allow": ["Edit"]}})
    machine.settings_file.parent.mkdir(exist_ok=True)
    machine.settings_file.unlink(missing_ok=True)
    machine.settings_file.symlink_to(real)
    assert verdict("dotfiles/claude.json", "Edit", mode=mode).hook == "ask"
    assert verdict("dotfiles/other.json", "Edit", mode=mode).hook is None
    assert verdict("rm -r dotfiles", mode=mode, allow=["Bash"]).hook == "ask"
    assert verdict("mv dotfiles old", mode=mode).hook == "ask"
    assert verdict("rm -r dotfiles/vim; mv a dotfiles/", mode=mode).hook is None
