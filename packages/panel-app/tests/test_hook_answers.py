"""What the installed hook prints and saves for each answer."""

import json

import pytest

from panel_app._model.entry import Action
from support.machine import write_json
from support.panel import HEADLESS


def saved(machine):
    return json.loads(machine.local_file.read_text())["permissions"]


@pytest.mark.parametrize(
    ("action", "message", "decision"),
    [
        (Action.ALLOW, "", {"behavior": "allow"}),
        (Action.DENY, " use ninja ", {"behavior": "deny", "message": "use ninja"}),
    ],
)
def test_an_answer_for_once_saves_nothing(machine, panel, hooks, action, message, decision):
    hook = hooks.start()
    panel.click(action, message=message)
    assert hooks.decision(hook) == decision
    assert not machine.local_file.exists()
    [ask], [row] = machine.session().rows("ask"), machine.session().rows("decision")
    assert (row["request"], row["subject"]) == (ask["request"], "make")
    assert (row["decision"], row["by"]) == (decision["behavior"], "panel")


def test_a_write_shows_what_it_replaces_in_a_file_that_is_not_utf8(machine, panel, hooks):
    (file := machine.project / "old.txt").write_bytes(b"caf\xe9\n")
    hooks.start(tool_name="Write", tool_input={"file_path": str(file), "content": "tea\n"})
    card = panel.cards(1)[0].card
    assert (card.title, card.body.text) == ("Overwrite old.txt", "- caf\ufffd\n+ tea")


def test_skip_leaves_it_to_the_terminal(panel, hooks):
    hook = hooks.start()
    panel.click(Action.SKIP)
    assert hooks.output(hook) is None


def test_always_allow_saves_exactly_the_rule_on_the_card(machine, panel, hooks):
    machine.rules(allow=["Bash(cargo fmt:*)"])
    hook = hooks.start("cargo fmt && cargo test --lib")
    [entry] = panel.cards(1)
    assert entry.card.allow_rules == ("Bash(cargo test:*)",)
    assert entry.card.body.fold().head == (
        (("cargo fmt && ", "plain"), ("cargo test --lib", "marked")),
    )
    panel.click(Action.ALWAYS_ALLOW)
    [grant] = hooks.decision(hook)["updatedPermissions"]
    assert grant["rules"] == [{"toolName": "Bash", "ruleContent": "cargo test:*"}]
    assert grant["destination"] == "localSettings"
    assert saved(machine) == {"allow": ["Bash(cargo fmt:*)", "Bash(cargo test:*)"]}


def test_always_deny_saves_a_deny_rule(machine, panel, hooks):
    hook = hooks.start("cargo publish")
    [entry] = panel.cards(1)
    panel.click(Action.ALWAYS_DENY)
    assert hooks.decision(hook)["behavior"] == "deny"
    assert saved(machine) == {"deny": list(entry.card.deny_rules)}
    assert machine.decision("cargo publish") == "deny"


def test_allow_for_the_session_is_granted_through_claude_code(machine, panel, hooks):
    hook = hooks.start("cargo test")
    panel.click(Action.ALLOW_FOR_SESSION)
    [grant] = hooks.decision(hook)["updatedPermissions"]
    assert grant["rules"] == [{"toolName": "Bash", "ruleContent": "cargo test:*"}]
    assert (grant["type"], grant["destination"]) == ("addRules", "session")
    assert not machine.local_file.exists()


def test_no_rule_is_offered_where_none_is_honest(panel, hooks):
    hooks.start("bash -c $(cat x)")
    [entry] = panel.cards(1)
    assert not entry.can(Action.ALWAYS_ALLOW)
    assert not entry.can(Action.ALLOW_FOR_SESSION)


def test_a_high_risk_call_is_sent_with_no_rule_to_save(panel, hooks):
    hooks.start("git clean -fdx")
    [entry] = panel.cards(1)
    assert (entry.high_risk, entry.request.allow_rules) == (True, ())


def test_a_rule_that_cannot_be_saved_costs_neither_the_answer_nor_the_file(machine, panel, hooks):
    hook = hooks.start("cargo test")
    panel.cards(1)
    write_json(machine.local_file, "{broken")
    panel.click(Action.ALWAYS_ALLOW)
    output = hooks.output(hook)
    assert output["hookSpecificOutput"]["decision"] == {"behavior": "allow"}
    assert "settings.local.json" in output["systemMessage"]
    assert machine.local_file.read_text() == "{broken"


def test_no_click_overrides_a_deny_rule(machine, panel, hooks):
    hook = hooks.start("cargo build")
    panel.cards(1)
    machine.rules(deny=["Bash(cargo build:*)"])
    panel.click(Action.ALWAYS_ALLOW)
    assert hooks.decision(hook)["behavior"] == "deny"
    assert saved(machine) == {"deny": ["Bash(cargo build:*)"]}
    assert hooks.decision(hooks.start("cargo build"))["behavior"] == "deny"
    assert panel.queue.view().arrivals == 1


def test_questions_and_plans_are_answered_with_their_input(panel, hooks):
    asked = {"questions": [{"question": "Which?", "options": [{"label": "A"}, {"label": "B"}]}]}
    hook = hooks.start(tool_name="AskUserQuestion", tool_input=asked)
    panel.cards(1)[0].choices.pick(1)
    panel.click(Action.ALLOW)
    assert hooks.decision(hook)["updatedInput"] == asked | {"answers": {"Which?": "B"}}
    hook = hooks.start(tool_name="ExitPlanMode", tool_input={"plan": "1. Do it"})
    panel.click(Action.ALLOW)
    assert hooks.decision(hook) == {"behavior": "allow", "updatedInput": {"plan": "1. Do it"}}


def test_a_write_is_shown_against_what_it_replaces_and_stays_out_of_the_ledger(
    machine, panel, hooks
):
    (machine.project / "a.txt").write_text("kept\nold\n")
    hooks.start(tool_name="Write", tool_input={"file_path": "a.txt", "content": "kept\nfresh\n"})
    card = panel.cards(1)[0].card
    assert (card.title, card.body.text) == ("Overwrite a.txt", "  kept\n- old\n+ fresh")
    hooks.start("cat > b <<'E'\nfresh\nE")
    panel.cards(2)
    assert "fresh" not in machine.session().ledger.read_text()


@pytest.mark.parametrize(
    ("keys", "mode", "decision"),
    [
        ({}, "bypassPermissions", None),
        ({"respectPermissionMode": False}, "bypassPermissions", "ask"),
        ({"respectPermissionMode": False}, "default", None),
        ({"respectPermissionMode": False, "ignore": ["Bash"]}, "bypassPermissions", None),
    ],
)
def test_the_mode_can_be_overridden(machine, panel, hooks, keys, mode, decision):
    machine.config(port=panel.port, **keys)
    assert machine.decision("make", permission_mode=mode) == decision


def test_overriding_the_mode_needs_a_panel_and_leaves_allow_rules_alone(machine, panel, hooks):
    machine.config(port=panel.port, respectPermissionMode=False)
    machine.rules(allow=["Bash(make:*)"])
    assert machine.decision("make", permission_mode="bypassPermissions") is None
    assert machine.decision("ninja", permission_mode="bypassPermissions") == "ask"
    assert machine.decision("ls", permission_mode="dontAsk") is None
    panel.close()
    assert machine.decision("ninja", permission_mode="bypassPermissions") is None


def test_a_headless_run_gets_its_card_before_the_call(machine, panel, hooks):
    machine.config(port=panel.port, respectPermissionMode=False)
    hook = hooks.start(event="PreToolUse", host=HEADLESS, permission_mode="bypassPermissions")
    panel.click(Action.DENY, message="not now")
    output = hooks.output(hook)["hookSpecificOutput"]
    assert (output["permissionDecision"], output["permissionDecisionReason"]) == ("deny", "not now")
