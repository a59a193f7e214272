"""The routes, and what a bad request gets."""

import json
import random
import socket

import pytest

from panel_app._model.entry import Action
from panel_app._wire.messages import LARGEST_REQUEST
from support.machine import wait_for

GOOD = {"tool_name": "Bash", "tool_input": {"command": "make"}}


def test_health_and_status(panel):
    assert panel.call("GET", "/health") == (200, {"ok": True, "app": "ClaudeNext"})
    assert panel.status() == {"pending": 0, "paused": False, "decisions": 0, "current": None}
    panel.ask("deploy --token=abcdef123456", session_id="s")
    current = {"tool_name": "Bash", "session_id": "s", "summary": "deploy --token=[masked]"}
    assert panel.status() == {"pending": 1, "paused": False, "decisions": 0, "current": current}


@pytest.mark.parametrize(
    ("action", "message", "reply"),
    [
        (Action.ALLOW, "", {"decision": "allow", "remember": False}),
        (Action.ALWAYS_ALLOW, "", {"decision": "allow", "remember": True}),
        (Action.DENY, "no", {"decision": "deny", "remember": False, "message": "no"}),
        (Action.ALWAYS_DENY, "", {"decision": "deny", "remember": True}),
        (Action.SKIP, "", {"decision": "pass", "remember": False}),
    ],
)
def test_replies(machine, panel, action, message, reply):
    asked = panel.ask(suggested_rule="Bash(make:*)", cwd=str(machine.project), newer_field=1)
    panel.click(action, message=message)
    assert panel.answer(asked) == reply
    assert not machine.local_file.exists()


def test_200_requests_from_20_sessions_each_get_their_own_answer(panel):
    asked = {f"job {n}": panel.post(f"job {n}", session_id=f"s{n % 20}") for n in range(200)}
    for entry in random.Random(4).sample(panel.cards(200), 200):
        panel.click(Action.DENY, entry, message=entry.card.summary)
    assert all(panel.answer(connection)["message"] == job for job, connection in asked.items())
    assert panel.status()["decisions"] == 200


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff\xfe",
        b"[]",
        b"{}",
        b"[" * 5000,
        b'{"tool_name": "x", "tool_input": {"a": ' + b"[" * 600 + b"]" * 600 + b"}}",
        *(
            json.dumps(GOOD | bad).encode()
            for bad in (
                {"tool_name": 7},
                {"tool_input": "make"},
                {"cwd": []},
                {"cwd": "/a\0b"},
                {"suggested_rule": {}},
                {"allow_rules": [1]},
                {"uncovered": [[3, 1]]},
            )
        ),
    ],
    ids=lambda body: repr(body[-24:]),
)
def test_a_malformed_request_gets_400_and_harms_no_other(machine, panel, body):
    good = panel.ask()
    status, reply = panel.call("POST", "/ask", body)
    assert (status, reply["decision"], bool(reply["error"])) == (400, "pass", True)
    panel.click(Action.ALLOW)
    assert (panel.answer(good)["decision"], machine.errors()) == ("allow", "")


def test_an_oversized_request_gets_413(panel):
    assert panel.call("POST", "/ask", bytes(LARGEST_REQUEST + 1))[0] == 413
    assert panel.call("POST", "/ask", **{"Content-Length": "9" * 5000})[0] == 413


@pytest.mark.parametrize("start", [b"nonsense", b"GET / HTTP/9.9", b"BREW /ask HTTP/1.0"])
def test_what_is_not_our_http_gets_400(panel, start):
    with socket.create_connection(("127.0.0.1", panel.port)) as link:
        link.sendall(start + b"\r\n\r\n")
        assert link.recv(100).startswith(b"HTTP/1.0 400")


@pytest.mark.parametrize(
    "header", [{"Origin": "https://example.test"}, {"Origin": "null"}, {"Host": "example.test"}]
)
def test_a_browser_is_refused(panel, header):
    assert panel.call("POST", "/ask", json.dumps(GOOD), **header)[0] == 403
    assert panel.call("GET", "/status", **header)[0] == 403
    assert panel.queue.view().arrivals == 0


def test_no_route_answers_a_card(panel):
    panel.ask()
    for path in ("/answer", "/allow", "/status", "/ask/1"):
        assert panel.call("POST", path, '{"decision": "allow"}')[0] == 404
    assert panel.status()["pending"] == 1


def test_a_later_note_rewords_its_card_and_decides_nothing(panel):
    asked = panel.ask()
    note = {"explanation": "Builds.", "reasoning": "", "risk": "", "risk_level": "HIGH"}
    asked.sock.sendall(b"junk\n" + json.dumps({"note": note, "decision": "allow"}).encode() + b"\n")
    [entry] = panel.cards(1)
    wait_for(lambda: entry.note and entry.note.explanation == "Builds.")
    assert entry.answer is None
