"""Real git pushes to a bare repository, and what the handler makes of their real output."""

import json
import os
import time

import pytest

from gh_monitor._handlers import PACKAGE
from gh_monitor._target import Repo
from hook_core.hooks import Event
from support.github import ENTERPRISE
from support.github_data import HEAD, URL
from support.machine import write_json
from support.programs import require

NOTICE = next(handler for handler in PACKAGE.handlers if handler.event == "PostToolUse")


class Shell:
    def __init__(self, machine):
        self.machine = machine

    def commit(self):
        self.machine.git("commit", "-q", "--allow-empty", "-m", str(time.time_ns()))
        return self.machine.git("rev-parse", "HEAD")

    def run(self, line):
        """Run the line, and return the rows that it leads to."""
        started = time.time()
        done = self.machine.run("bash", "-c", f"exec 2>&1\n{line}")
        return self.saw(line, done.stdout, ok=not done.returncode, took=time.time() - started)

    def saw(self, line, output="", ok=True, took=0.1, cwd=None, **response):
        result = {"tool_response": {"stdout": output, **response}} if ok else {"error": output}
        return self.tool("Bash", {"command": line}, ok, cwd, duration_ms=took * 1000, **result)

    def tool(self, name, given, ok=True, cwd=None, **payload):
        machine, session = self.machine, self.machine.session()
        before = len(session.rows("pr-noticed"))
        kind, payload = (
            "PostToolUse" if ok else "PostToolUseFailure",
            payload | {"tool_use_id": "t"},
        )
        NOTICE.run(Event(kind, machine.env, session, cwd or machine.project, payload, name, given))
        return session.rows("pr-noticed")[before:]


@pytest.fixture
def shell(machine, github, monkeypatch):
    for name, value in machine.variables.items():
        monkeypatch.setenv(name, value)
    github.add_remote()
    shell = Shell(machine)
    shell.commit()
    machine.run("git", "checkout", "-b", "feature", GIT_COMMITTER_DATE="2020-01-01T00:00:00")
    yield shell
    assert github.requests == []


def only(rows, *keys):
    return [tuple(row.get(key) for key in keys) for row in rows]


@pytest.mark.parametrize(
    ("line", "branch"),
    [
        ("git push -u origin feature", "feature"),
        ("git push -q origin HEAD", "feature"),
        ("git push --porcelain origin feature", "feature"),
        ("git push origin feature 2>&1 | tail -1", "feature"),
        ("git push origin feature >/dev/null 2>&1", "feature"),
        ("git push origin +HEAD:refs/heads/other", "other"),
        ("git push -q origin feature:main", "main"),
        ("git -c push.default=current push", "feature"),
        ('git push -q origin "$(git branch --show-current)"', "feature"),
        ("cd .. && git -C project push -q origin feature", "feature"),
        ("timeout 60 bash -c 'git push origin feature'", "feature"),
        ("git push -q origin feature && git commit -q --allow-empty -m later", "feature"),
        ("git push origin feature && false", "feature"),
        ("if true; then git push -q origin feature; fi", "feature"),
    ],
)
def test_a_push_is_recorded_with_its_commit(shell, line, branch):
    pushed = shell.commit()
    found = only(shell.run(line), "action", "repo", "branch", "sha")
    assert found == [("push", "acme/app", branch, pushed)]


@pytest.mark.parametrize("line", ["git push", "git push -q", "git push --force-with-lease"])
def test_a_later_push_names_the_commit_that_it_replaced(shell, line):
    first = shell.commit()
    shell.run("git push -u origin feature")
    second = shell.commit()
    assert only(shell.run(line), "sha", "replaced") == [(second, first)]


@pytest.mark.parametrize(
    "line",
    [
        "git push --dry-run origin feature",
        "git push -nu origin feature",
        "git tag v1 && git push origin v1",
        "git tag v1 && git push -q origin v1",
        "git tag v1 && git push origin --tags",
        "git push origin :gone",
        "git push origin --delete gone",
        "git push origin nothing | cat",
        "git stash push",
        "echo 'git push origin feature'",
        "git commit -q --allow-empty -m 'then git push'",
        "false && git push origin feature",
        "true || git push origin feature",
        "if false; then git push origin feature; fi",
        "git init -q --bare ../local.git && git push ../local.git feature",
    ],
)
def test_what_puts_no_commit_on_a_github_branch_is_not_noticed(shell, line):
    assert shell.run(line) == []


@pytest.mark.parametrize(
    "line", ["git push origin feature", "git push origin feature 2>&1 | tail -3"]
)
def test_a_rejected_push_is_not_noticed(shell, machine, line):
    shell.commit()
    machine.git("push", "origin", "feature")
    machine.git("update-ref", "-d", "refs/remotes/origin/feature")
    machine.git("reset", "-q", "--hard", "HEAD~")
    assert shell.run(line) == []


def test_each_branch_and_remote_of_one_line_is_noticed(shell, github):
    github.add_remote("fork", "git@github.com:me/app.git")
    rows = shell.run("git push -q origin main feature; git push -q fork feature")
    expected = [("acme/app", "main"), ("acme/app", "feature"), ("me/app", "feature")]
    assert only(rows, "repo", "branch") == expected


def test_a_push_from_another_checkout_is_read_there(shell, machine):
    machine.git("worktree", "add", "-q", "-b", "side", "../side")
    line, side = "cd ../side && git push -q origin HEAD", machine.home / "side"
    assert only(shell.run(line), "branch") == [("side",)]
    machine.session().append("call", id="t", cwd=side)
    rows = shell.saw("cd ../project && git push -q origin HEAD", cwd=machine.project)
    assert only(rows, "branch") == [("feature",)]


def test_gits_report_is_enough_without_a_checkout(shell):
    report = "To github.com:acme/tool.git\n + 1a2b3c4...5d6e7f8 fix -> fix (forced update)\n"
    fetched = "From github.com:acme/tool\n   1111111..2222222  main       -> origin/main\n"
    rows = shell.saw('git -C "$DIR" push -f; git fetch', report + fetched)
    assert only(rows, "repo", "branch", "sha", "replaced") == [
        ("acme/tool", "fix", "5d6e7f8", "1a2b3c4")
    ]


def test_only_hosts_that_gh_knows_are_followed(shell, github):
    github.add_remote("work", f"https://{ENTERPRISE}/acme/app.git")
    assert shell.run("git push work feature") == []
    (github.socket.parent / "hosts.yml").write_text(f"{ENTERPRISE}:\n    user: me\n")
    shell.commit()
    assert only(shell.run("git push work feature"), "repo") == [(f"{ENTERPRISE}/acme/app",)]


def test_an_ssh_alias_is_followed_to_its_host(shell, github, machine):
    # ssh finds its settings through the password file, which a test cannot move.
    (settings := machine.home / "ssh_config").write_text("Host work\n  HostName github.com\n")
    wrapper = github.socket.parent / "ssh"
    wrapper.write_text(f'#!/bin/sh\nexec {require("ssh")} -F {settings} "$@"\n')
    wrapper.chmod(0o755)
    github.add_remote("work", "git@work:acme/app.git")
    assert only(shell.run("git push work feature"), "repo") == [("acme/app",)]


@pytest.mark.parametrize(
    ("line", "output", "ok", "expected"),
    [
        ("gh pr create --fill", f"Creating\n\n{URL}\n", True, ("open", URL, "feature")),
        ("gh pr create -H me:fix -t x", URL, True, ("open", URL, "fix")),
        (
            "gh pr create",
            f"Exit code 1\nit already exists:\n{URL}",
            False,
            ("open", URL, "feature"),
        ),
        ("LINK=$(gh pr create --fill)", "", True, ("open", None, "feature")),
        ("gh pr create -b --dry-run", URL, True, ("open", URL, "feature")),
        ("gh pr merge 7 --squash", "", True, ("merge", URL, None)),
        ("gh pr merge -t 9 --auto '#7'", "", True, ("merge", URL, None)),
        (f"gh pr merge {URL}/files", "", True, ("merge", URL, None)),
        ("gh pr merge 7", "Exit code 1\nnot mergeable", False, ("merge", URL, None)),
        ("gh pr merge -sd", "", True, ("merge", None, "feature")),
        ("gh pr merge other", "", True, ("merge", None, "other")),
        ("gh pr merge 7 --disable-auto", "", True, ("disarm", URL, None)),
        ("gh -R a/b pr merge 7", "", True, ("merge", "https://github.com/a/b/pull/7", None)),
        ("GH_REPO=a/b gh pr merge 7", "", True, ("merge", "https://github.com/a/b/pull/7", None)),
        ("gh api -XPUT repos/acme/app/pulls/7/merge", "{}", True, ("merge", URL, None)),
        ("gh api repos/acme/app/pulls/7/merge", "", True, None),
        ("gh pr create --dry-run", "", True, None),
        ("gh pr create", "Exit code 1\nno commits", False, None),
        ("gh pr merge --help", "", True, None),
        ("gh pr view 7 # then merge", URL, True, None),
        ("gh pr merge https://unknown.example.test/a/b/pull/1", "", True, None),
    ],
)
def test_gh_commands(shell, line, output, ok, expected):
    rows = shell.saw(line, output, ok)
    assert only(rows, "action", "url", "branch") == ([expected] if expected else [])


def test_a_number_belongs_to_the_repository_that_gh_would_choose(shell, github, machine):
    github.add_remote("upstream", "https://github.com/big/app")
    assert only(shell.saw("gh pr merge 7"), "repo") == [("big/app",)]
    machine.git("config", "remote.origin.gh-resolved", "base")
    assert only(shell.saw("gh pr merge 7"), "repo") == [("acme/app",)]


def test_a_merge_is_of_the_branch_that_was_left(shell, machine):
    machine.git("checkout", "-q", "main")
    assert only(shell.saw("gh pr merge -d"), "branch") == [("feature",)]
    assert only(shell.saw("gh pr merge; git switch main"), "branch") == [("feature",)]
    assert only(shell.saw("git switch main; gh pr merge"), "branch") == [("main",)]


def test_the_clients_own_reading_names_an_unknown_argument(shell):
    rows = shell.saw('gh pr merge "$PR"', gitOperation={"pr": {"number": 7, "action": "merged"}})
    assert only(rows, "url") == [(URL,)]


REPO = {"owner": "acme", "repo": "app"}


@pytest.mark.parametrize(
    ("tool", "given", "result", "expected"),
    [
        ("create_pull_request", {"head": "me:fix"}, {"id": "99", "url": URL}, ("open", URL, None)),
        ("create_pull_request", {}, {"message": "Fill in the form"}, None),
        ("merge_pull_request", {"pullNumber": 7}, {"merged": True}, ("merge", URL, None)),
        ("merge_pull_request", {"pullNumber": [7]}, {}, None),
        ("push_files", {"branch": "fix"}, {"object": {"sha": HEAD}}, ("push", None, HEAD)),
        ("create_or_update_file", {"branch": "b"}, {"commit": {"sha": HEAD}}, ("push", None, HEAD)),
        ("push_files", {"branch": "fix"}, "no", None),
        ("pull_request_read", {"pullNumber": 7}, {"url": URL}, None),
    ],
)
def test_mcp_tools(shell, tool, given, result, expected):
    blocks = [{"type": "image"}, {"type": "text", "text": json.dumps(result)}]
    rows = shell.tool(f"mcp__plugin_gh_github__{tool}", REPO | given, tool_response=blocks)
    assert only(rows, "action", "url", "sha") == ([expected] if expected else [])


def test_a_project_can_switch_it_off(shell, machine):
    write_json(machine.project / ".claude/claudenext.json", {"monitor": {"enabled": False}})
    assert shell.run("git push origin feature") == []


def test_ordinary_calls_stay_in_the_resident(machine):
    def waits(line):
        given = {"command": line}
        return NOTICE.waits(
            Event("PostToolUse", machine.env, machine.session(), os.curdir, {}, "Bash", given)
        )

    assert not any(map(waits, ["ls", "grep -r push src", "git status", "gh pr view", None]))
    assert waits("git push")


@pytest.mark.parametrize(
    ("url", "repo"),
    [
        ("https://github.com/acme/app", "acme/app"),
        ("https://x-access-token:p@ss@GitHub.com/acme/app.git/", "acme/app"),
        ("git@github.com:acme/app.js.git", "acme/app.js"),
        ("git@github.com:42/app.git", "42/app"),
        ("ssh://git@ssh.github.com:443/acme/app.git", "acme/app"),
        ("https://t.ghe.com/acme/app", "t.ghe.com/acme/app"),
        ("https://github.com/acme/..", "None"),
        ("https://gitlab.example.test/group/sub/app", "None"),
        ("/srv/git/app.git", "None"),
        ("file:///srv/git/app.git", "None"),
    ],
)
def test_remote_addresses(url, repo):
    assert str(Repo.from_remote(url)) == repo


@pytest.mark.parametrize(
    "line",
    [
        "git --git-dir .git push origin feature",
        "git --attr-source HEAD push origin feature",
        "cd / && git --git-dir {project}/.git push origin feature",
        "rtk git push origin feature",
        "git push origin feature :old",
    ],
)
def test_a_push_is_known_however_it_is_spelled(shell, machine, line):
    [row] = shell.saw(line.format(project=machine.project))
    assert (row["action"], row["branch"]) == ("push", "feature")


def test_a_branchs_name_is_followed_whole(shell, machine):
    machine.git("checkout", "-q", "-b", "fix(api)/x")
    assert [row["branch"] for row in shell.run("git push -q origin HEAD")] == ["fix(api)/x"]
