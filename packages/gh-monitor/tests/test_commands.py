"""`status`, `watch` and `list`, as a user runs them."""

import json
import threading
import time

import pytest

from gh_monitor._commands.waiting import Exit, Goal, wait_until
from gh_monitor._facts import UnreadableError
from gh_monitor._github.gh import Gh
from gh_monitor._handlers import PACKAGE
from gh_monitor._target import Target
from gh_monitor._watching.feed import Feed
from support.github import ENTERPRISE, NO_LOGIN
from support.github_data import (
    HEAD,
    QUEUED,
    URL,
    Forbidden,
    armed,
    check,
    commit,
    merged,
    pull,
    sha,
    status,
    suite,
)  # fmt: skip
from support.machine import BIN
from support.monitoring import Simulation


def status_of(machine, *arguments, **options):
    done = machine.run("gh-monitor", "status", *arguments, "--json", **options)
    found = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (4 if found["verdict"] == "unknown" else 0, "")
    return found


def test_status_shows_the_verdict_the_checks_and_the_next_step(machine, github):
    failed = check("lint", "FAILURE", detailsUrl="https://ci.example.test/1")
    github.put(pull(commit(check(), failed), required=["test"], title="[bold]A\u202e title"))
    assert machine.run("gh-monitor", "status", URL).stdout.splitlines() == [
        r"acme/app#7  [bold]A\u202e title",
        URL,
        "",
        f"failing (not green at {HEAD[:7]}): CI / lint failed.",
        "",
        "Checks: 1 failed, 1 passed",
        "  ✗ failed    CI / lint  https://ci.example.test/1",
        "  ✓ passed    CI / test (required)",
        "",
        "Next: Fix the failure and push.",
    ]


def test_a_url_needs_no_checkout_and_leaves_no_state(machine, github):
    github.put(pull())
    forced = {"GH_FORCE_TTY": "1", "CLICOLOR_FORCE": "1", "GH_DEBUG": "api", "GH_PAGER": "false"}
    found = status_of(machine, f"{URL}/checks?x=1#top", cwd=machine.home, **forced)
    assert (found["verdict"], found["green"], found["sha"]) == ("ready", True, HEAD)
    assert [each["outcome"] for each in found["checks"]] == ["passed"]
    assert not machine.state_dir.exists()


def test_a_number_a_branch_and_the_current_branch(machine, github):
    github.put(pull())
    github.add_remote()
    machine.git("checkout", "-q", "-b", "feature")
    for arguments in ([], ["7"], ["feature"], ["acme/app#7"], ["#7", "-R", "acme/app"]):
        assert status_of(machine, *arguments)["url"] == URL
    github.put_commit(commit(check(), oid=sha("tip")), "main")
    found = status_of(machine, "main")
    assert (found["url"], found["green"], found["sha"]) == (None, True, sha("tip"))
    assert "Push the branch" in status_of(machine, "unpushed")["next"]


def test_straight_after_a_push_the_old_head_is_not_green(machine, github):
    github.put(pull())
    github.add_remote()
    machine.git("checkout", "-q", "-b", "feature")
    machine.git("commit", "-q", "--allow-empty", "-m", "Change")
    machine.git("push", "origin", "feature")
    assert status_of(machine)["verdict"] == "pending"


def test_an_enterprise_server_is_asked_at_its_own_address(machine, github):
    url = github.put(pull(repo=f"{ENTERPRISE}/acme/app"))["url"]
    assert status_of(machine, url)["green"]
    assert [(each.host, each.path) for each in github.requests] == [(ENTERPRISE, "/api/graphql")]


SPENT = {"x_ratelimit_remaining": 0, "x_ratelimit_reset": 4102444800}
LIMITED = {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}


@pytest.mark.parametrize(
    ("spoil", "cause", "fix"),
    [
        (lambda g: g.machine.variables.update(PATH=str(BIN)), "not installed", "cli.github.com"),
        (lambda g: g.machine.variables.update(NO_LOGIN), "not logged in", "gh auth login"),
        (lambda g: g.socket.unlink(), "could not reach", "network"),
        (lambda g: g.fail(401, {"message": "Bad credentials"}), "Bad credentials", "gh auth login"),
        (lambda g: g.fail(403, {"message": "SAML enforcement"}), "SAML", "gh auth status"),
        (lambda g: g.fail(404, {"message": "Not Found"}), "404", "Check the address"),
        (lambda g: g.pulls.clear(), "Could not resolve", "Check the address"),
        (lambda g: g.fail(502, "<html>"), "502", "Try again"),
        (lambda g: g.fail(200, "<html>Sign in to the wifi"), "not GraphQL", "proxy"),
        (lambda g: g.fail(200, LIMITED, **SPENT), "rate limit is spent", "Wait until"),
        (lambda g: g.fail(429, retry_after=30), "rate limit", "Wait until"),
        (lambda g: g.put(pull(commit(status(), Forbidden()))), "missing", "fine-grained"),
    ],
)
def test_what_cannot_be_read_is_unknown_with_its_cause_and_fix(machine, github, spoil, cause, fix):
    github.put(pull())
    spoil(github)
    found = status_of(machine, URL)
    assert (found["verdict"], found["green"]) == ("unknown", False)
    assert cause in found["why"]
    assert fix in found["next"]
    assert len(github.requests) <= 1


def test_a_server_that_never_answers_is_given_up_on(machine, github):
    release = threading.Event()
    github.intercept = lambda request: release.wait(60) and (500, {}, "")
    with pytest.raises(UnreadableError, match="did not answer within 1 s"):
        Gh("github.com", machine.variables, 1).get("rate_limit")
    release.set()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("https://github.com/acme/app/issues/7", "not a pull request's URL"),
        ("0", "No pull request has"),
        ("7", "no remote"),
    ],
)
def test_an_argument_that_names_nothing(machine, github, given, cause):
    found = status_of(machine, given)
    assert (found["verdict"], found["green"]) == ("unknown", False)
    assert cause in found["why"]


def test_watch_has_an_exit_code_for_each_ending(machine, github):
    def watch(*options):
        return machine.run("gh-monitor", "watch", URL, *options)

    github.put(pull(**QUEUED))
    assert watch("--until", "green").returncode == 0
    timed_out = watch("--until", "merged", "--timeout", "0", "--json")
    assert (timed_out.returncode, json.loads(timed_out.stdout)["result"]) == (3, "timed-out")
    github.put(pull(commit(check(state="FAILURE"))))
    assert (failed := watch()).returncode == 1
    assert "Failed: it will not be green" in failed.stdout
    github.pulls.clear()
    assert watch().returncode == 4
    assert watch("--timeout", "soon").returncode == 2


def running(**fields):
    return pull(commit(check(state="IN_PROGRESS")), **fields)


def optional_failure():
    return pull(commit(check(), check("lint", "FAILURE")), required=["test"], **armed())


@pytest.mark.parametrize(
    ("goal", "steps", "code"),
    [
        (Goal.GREEN, [running, pull], Exit.REACHED),
        (Goal.GREEN, [running, 502, 502, pull], Exit.REACHED),
        (Goal.GREEN, [502, 502, 502], Exit.UNREADABLE),
        (Goal.GREEN, [running, 401], Exit.UNREADABLE),
        (Goal.GREEN, [lambda: pull(commit(suites=[suite("ACTION_REQUIRED")])), pull], Exit.REACHED),
        (Goal.GREEN, [running, lambda: pull(commit(check(state="SKIPPED")))], Exit.FAILED),
        (Goal.GREEN, [running, running, running, running], Exit.TIMED_OUT),
        (Goal.MERGED, [pull, lambda: pull(state="CLOSED")], Exit.FAILED),
        (Goal.MERGED, [optional_failure, lambda: pull(**merged())], Exit.REACHED),
        (
            Goal.MERGED,
            [
                lambda: pull(**QUEUED),
                lambda: pull(**merged(check(state="IN_PROGRESS"))),
                lambda: pull(**merged(check(state="FAILURE"))),
            ],
            Exit.FAILED,
        ),
    ],
)
def test_watch_waits_exactly_as_long_as_it_is_worth_it(machine, github, goal, steps, code):
    world, steps = Simulation(machine, github), list(steps)

    def advance(seconds):
        world.now += seconds
        github.recover()
        step = steps.pop(0)
        github.fail(step) if isinstance(step, int) else github.put(step())

    advance(0)
    feed = Feed(machine.env, machine.variables, world.clock)
    seconds = 19 if code is Exit.TIMED_OUT else 3600
    options = {"grace": 60, "seconds": seconds, "show": lambda _: None, "sleep": advance}
    assert wait_until(goal, Target.from_url(URL), feed, **options)[0] is code
    assert steps == []


def test_list_shows_open_sessions_and_asks_github_nothing(machine, github):
    def listed(*options):
        return json.loads(machine.run("gh-monitor", "list", "--json", *options).stdout)

    assert "Nothing is followed" in machine.run("gh-monitor", "list").stdout
    github.put(pull(**QUEUED))
    world = Simulation(machine, github)
    world.notice()
    world.stop()
    [entry] = listed()
    assert (entry["url"], entry["verdict"], entry["green"]) == (URL, "queued", True)
    assert time.time() - entry["at"] < 600
    machine.session().append("session", state="end")
    assert (listed(), listed("--all")) == ([], [entry])
    assert len(github.requests) == 1


def test_doctor_names_what_is_missing(machine, github, monkeypatch):
    def findings(**variables):
        for name, value in (machine.variables | variables).items():
            monkeypatch.setenv(name, value)
        return [(found.status, found.fix) for found in PACKAGE.diagnose(machine.env)]

    assert findings() == [("ok", "")]
    assert findings(**NO_LOGIN)[0][0] == "note"
    machine.session().append("pr-noticed", action="open", url=URL)
    assert findings(**NO_LOGIN) == [("problem", "Log in: gh auth login --hostname github.com")]
    assert "Install it" in findings(PATH=str(BIN))[0][1]
    machine.config(monitor={"maxwakes": 1})
    assert [status for status, _ in findings()] == ["problem", "ok"]
    assert github.requests == []
