"""Several packages behind one hook entry."""

import json

import pytest

from hook_core._runtime.dispatch import prepare
from hook_core._runtime.entries import Entry, Place
from hook_core._runtime.protocol import render
from hook_core._runtime.request import Route
from hook_core.hooks import Handler, Package, Reply
from support.machine import write_json


def broken(event):
    raise RuntimeError("a bug")


@pytest.fixture
def run(machine, monkeypatch):
    def run(*functions):
        packages = {f"p{n}": Package([Handler("PreToolUse", f)]) for n, f in enumerate(functions)}
        monkeypatch.setattr("hook_core._runtime.dispatch._loaded", packages)
        route = Route("PreToolUse", (("gone", "no_such:PACKAGE"), *((n, n) for n in packages)))
        payload = machine.payload("PreToolUse", tool_name="Bash", tool_input={})
        return json.loads(prepare(machine.env, route, json.dumps(payload).encode()).run().stdout)

    return run


def test_one_failure_is_logged_and_loses_no_other_answer(machine, run):
    output = run(broken, lambda event: Reply("deny", "no"), broken)
    assert output["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "a bug" in machine.errors()
    assert "gone could not be loaded" in machine.errors()


def test_the_strictest_decision_wins_and_every_notice_is_kept(run):
    output = run(
        lambda e: Reply("allow", "yes", notice="a"), lambda e: Reply("ask", "hm", notice="b")
    )
    assert output == {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": "hm",
        },
        "systemMessage": "a\nb",
    }


def test_only_a_deny_that_a_person_may_lift_lets_later_handlers_run(run):
    def person_allows(event):
        return Reply("allow", by_person=True)

    for liftable, decision in ((True, "allow"), (False, "deny")):
        deny = Reply("deny", until_person_allows=liftable)
        output = run(lambda event, deny=deny: deny, person_allows)
        assert output["hookSpecificOutput"]["permissionDecision"] == decision


@pytest.mark.parametrize(
    "entries",
    [
        [["hook-core", "done-gate"], ["panel-app"], ["gh-monitor"]],
        [["done-gate"], ["gh-monitor"], ["panel-app"]],
        [["done-gate"], ["gh-monitor"]],
    ],
)
def test_of_several_environments_one_writes_the_turns_row(machine, entries):
    def route(names):
        return Route("Stop", tuple((n, f"{n.replace('-', '_')}._handlers:PACKAGE") for n in names))

    hooks = [Entry(Place.current(), route(names)).to_json() for names in entries]
    write_json(machine.settings_file, {"hooks": {"Stop": [{"hooks": hooks}]}})
    for names in entries:
        prepare(machine.env, route(names), json.dumps(machine.payload("Stop")).encode()).run()
    assert len(machine.session().rows("turn")) == 1


def test_no_reply_is_no_opinion():
    assert render("PreToolUse", []) is None
    assert render("Stop", [Reply()]) is None


@pytest.mark.slow
def test_the_log_is_bounded(machine, run):
    def wordy(event):
        raise RuntimeError("a bug " * 2000)

    for _ in range(150):
        run(wordy, lambda event: Reply("deny"))
    assert sum(f.stat().st_size for f in machine.state_dir.glob("errors.log*")) < 1_100_000
    assert (machine.state_dir / "errors.log.1").exists()
