"""In bypassPermissions, a call whose question the client would drop needs a person's allow."""

import pytest

from hook_core.overview import Follower, read_report
from panel_app._model.entry import Action

WRITES_A_HOOK = "echo 'exit 0' > .git/hooks/pre-commit"


def start(hooks, command=WRITES_A_HOOK):
    return hooks.start(command, "PreToolUse", permission_mode="bypassPermissions", tool_use_id="t1")


def said(hooks, hook):
    output = hooks.output(hook)["hookSpecificOutput"]
    return output["permissionDecision"], output["permissionDecisionReason"]


def allow(panel):
    [entry] = panel.cards(1)
    if not panel.press(Action.ALLOW, entry):
        panel.click(Action.CONFIRM)


def test_the_persons_allow_lets_it_through_whatever_the_switches_say(machine, panel, hooks):
    machine.config(port=panel.port, intercept=[])
    hook = start(hooks)
    [entry] = panel.cards(1)
    assert not any(map(entry.can, (Action.SKIP, Action.ALWAYS_ALLOW, Action.ALLOW_FOR_SESSION)))
    assert Follower(machine.session()).read().needs == "permission"
    allow(panel)
    assert said(hooks, hook)[0] == "allow"
    assert read_report(machine.session()).denied == ()


def test_the_persons_words_go_with_a_denial(panel, hooks):
    hook = start(hooks)
    panel.click(Action.DENY, message="leave the hooks alone")
    decision, reason = said(hooks, hook)
    assert (decision, "leave the hooks alone" in reason) == ("deny", True)


def test_with_no_panel_it_is_denied(hooks):
    assert said(hooks, start(hooks))[0] == "deny"


def test_with_no_answer_in_time_it_is_denied(machine, panel, hooks):
    machine.config(port=panel.port, timeout=0.3)
    assert said(hooks, start(hooks))[0] == "deny"
    assert machine.session().rows("decision")[-1]["by"] == "timeout"
    assert Follower(machine.session()).read().waiting == ()


@pytest.mark.parametrize("mishap", ["pause", "withdrawn", "sigterm", "deny rule"])
def test_no_mishap_becomes_an_allow(machine, panel, hooks, mishap):
    hook = start(hooks)
    [entry] = panel.cards(1)
    if mishap == "pause":
        panel.queue.set_paused(True)
    elif mishap == "withdrawn":
        entry.wake()
    elif mishap == "sigterm":
        hook.terminate()
    else:
        machine.rules(deny=["Bash(echo:*)"])
        allow(panel)
    assert said(hooks, hook)[0] == "deny"


def test_a_deny_rule_gets_no_card_and_an_ordinary_call_no_opinion(machine, panel, hooks):
    assert hooks.output(start(hooks, "mkdir .claude/scripts")) is None
    machine.rules(deny=["Bash(echo:*)"])
    assert said(hooks, start(hooks))[0] == "deny"
    assert panel.queue.view().arrivals == 0
