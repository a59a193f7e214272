"""When the hook says nothing, and when its card goes."""

import json
import select
import socket

import pytest

from hook_core.overview import Follower
from panel_app._model.entry import Action
from panel_app._wire.presence import Presence, announced
from support.machine import wait_for, write_json
from support.panel import HEADLESS, IN_A_TERMINAL


def in_terminal(machine):
    return [w.subject for w in Follower(machine.session()).read().waiting if not w.has_card]


def last_decision(machine):
    row = machine.session().rows("decision")[-1]
    return row["decision"], row["by"]


def start_call(path, command, call_id="toolu_1"):
    row = {"type": "call-started", "toolUseId": call_id, "name": "Bash"}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        print(json.dumps(row | {"input": {"command": command}}), file=file)


def test_with_no_panel_the_prompt_waits_in_the_terminal(machine, hooks):
    assert hooks.output(hooks.start()).keys() == {"terminalSequence"}
    assert in_terminal(machine) == ["make"]
    machine.fire("Interrupt", reason="permission_denied")
    assert in_terminal(machine) == []


def test_a_stranger_on_the_port_is_not_even_called(machine, hooks, port):
    (machine.state_dir / "panel.lock").write_text(json.dumps({"port": port, "pid": 1, "face": ""}))
    with socket.create_server(("127.0.0.1", port)) as stranger:
        assert hooks.output(hooks.start()).keys() == {"terminalSequence"}
        assert select.select([stranger], [], [], 0)[0] == []


def test_a_changed_port_does_not_lead_the_hook_away_from_the_running_panel(panel, hooks, port):
    with socket.create_server(("127.0.0.1", port)) as stranger:
        hook = hooks.start()
        panel.click(Action.DENY)
        assert hooks.decision(hook)["behavior"] == "deny"
        assert select.select([stranger], [], [], 0)[0] == []


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"HTTP/1.0 200 OK\r\n\r\n[]",
        b'HTTP/1.0 200 OK\r\n\r\n{"decision": "yes"}',
        b'HTTP/1.0 200 OK\r\n\r\n{"decision": "allow"',
        b'HTTP/1.0 500 No\r\n\r\n{"decision": "allow"}',
    ],
)
def test_a_reply_that_makes_no_sense_is_no_answer(machine, hooks, port, reply):
    with (
        socket.create_server(("127.0.0.1", port)) as server,
        announced(machine.env, Presence(port)),
    ):
        hook = hooks.start()
        server.settimeout(60)
        with server.accept()[0] as connection:
            connection.recv(1 << 20)
            connection.sendall(reply)
        assert hooks.output(hook) is None


def test_pausing_hands_back_what_waits_and_takes_no_more(machine, panel, hooks):
    hook = hooks.start()
    panel.cards(1)
    panel.queue.set_paused(True)
    assert hooks.output(hook) is None
    assert hooks.output(hooks.start("ninja")) is None
    assert in_terminal(machine) == ["make", "ninja"]


@pytest.mark.parametrize(
    ("user", "project"),
    [
        ({"intercept": ["Write"]}, {}),
        ({}, {"intercept": []}),
        ({"ignore": ["Bash"]}, {"intercept": ["Bash"]}),
        ({"ignoreEntrypoints": ["cli"]}, {}),
    ],
)
def test_a_prompt_out_of_scope_gets_no_card_and_still_counts(machine, panel, hooks, user, project):
    machine.config(port=panel.port, **user)
    write_json(machine.project / ".claude/claudenext.json", project)
    assert hooks.output(hooks.start()) is None
    assert (panel.queue.view().arrivals, in_terminal(machine)) == (0, ["make"])


def test_only_a_card_that_holds_back_the_prompt_times_out(machine, panel, hooks):
    machine.config(port=panel.port, timeout=0.1)
    beside = hooks.start("make", host=IN_A_TERMINAL)
    panel.cards(1)
    assert hooks.output(hooks.start("a", host=HEADLESS)) is None
    assert hooks.output(hooks.start("b", agent_id="sub")) is None
    assert last_decision(machine) == ("pass", "timeout")
    panel.click(Action.ALLOW)
    assert hooks.decision(beside) == {"behavior": "allow"}


def test_no_in_the_terminal_takes_the_card(machine, panel, hooks):
    hook = hooks.start()
    panel.cards(1)
    hook.terminate()
    panel.cards(0)
    assert hooks.output(hook) is None
    assert last_decision(machine) == ("deny", "terminal")


def test_a_killed_hooks_card_goes(panel, hooks):
    hook = hooks.start()
    panel.cards(1)
    hook.kill()
    assert panel.cards(0) == ()


@pytest.mark.parametrize(
    "evidence", ["transcript", "subagent", "PostToolUse", "PostToolUseFailure"]
)
def test_yes_in_the_terminal_takes_that_card_and_no_other(machine, panel, hooks, evidence):
    agent = {"agent_id": "a1"} if evidence == "subagent" else {}
    others = [hooks.start("make", session_id="other", transcript_path=""), hooks.start("make all")]
    hook = hooks.start("make", **agent)
    panel.cards(3)
    if evidence == "transcript":
        start_call(machine.home / "transcript.jsonl", "make")
    elif evidence == "subagent":
        start_call(machine.home / "transcript/subagents/agent-a1.jsonl", "make")
    else:
        machine.fire(evidence, tool_name="Bash", tool_input={"command": "make"}, tool_use_id="t")
    assert hooks.output(hook) is None
    assert last_decision(machine) == ("allow", "terminal")
    for entry in panel.cards(2):
        panel.click(Action.ALLOW, entry)
    assert [hooks.decision(other) for other in others] == [{"behavior": "allow"}] * 2


def test_of_two_calls_alike_the_one_that_started_loses_its_card(machine, panel, hooks):
    started = []
    for count, call_id in enumerate(("toolu_1", "toolu_2"), 1):
        machine.decision("make", tool_use_id=call_id)
        started.append(hooks.start())
        panel.cards(count)
    start_call(machine.home / "transcript.jsonl", "make", "toolu_2")
    assert hooks.output(started[1]) is None
    panel.click(Action.ALLOW)
    assert hooks.decision(started[0]) == {"behavior": "allow"}


def test_only_a_stop_that_waits_for_a_subagent_beside_a_panel_says_where_prompts_wait(panel, hooks):
    def notice(kind, host=IN_A_TERMINAL):
        hook = hooks.start(event="Stop", host=host, background_tasks=[{"id": "1", "type": kind}])
        return (hooks.output(hook) or {}).get("systemMessage")

    assert "waits in the ClaudeNext panel" in notice("subagent")
    assert notice("shell") is None
    assert notice("subagent", HEADLESS) is None
    panel.close()
    assert notice("subagent") is None


def test_the_main_agents_next_call_says_once_that_a_subagents_card_waits(machine, panel, hooks):
    def notice(**agent):
        return (hooks.output(hooks.start("ls", "PreToolUse", **agent)) or {}).get("systemMessage")

    assert notice() is None
    held = hooks.start(agent_id="a1")
    panel.cards(1)
    assert notice(agent_id="a2") is None
    assert "A subagent's prompt waits in the ClaudeNext panel" in wait_for(notice)
    assert notice() is None

    panel.click(Action.ALLOW)
    hooks.output(held)
    answered = hooks.start("make all", agent_id="a1")
    panel.click(Action.ALLOW)
    hooks.output(answered)
    assert notice() is None
