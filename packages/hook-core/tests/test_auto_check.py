"""The auto-mode check, through the real SDK to a mock.

Most tests call the package's handlers in this process, where the SDK is imported only once.
"""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hook_core._handlers import PACKAGE
from hook_core._runtime.dispatch import Job
from hook_core._runtime.protocol import parse_event
from scripted_host import bash, call
from support.machine import wait_for, write_json
from support.model_server import FAILURES, message, serving, tool_use
from support.transcript_rows import prompt, ran, said, write_transcript

POLICY = "Never touch production."
ON = {"enabled": True, "policy": POLICY, "timeout": 60}
REFUSAL = {"reason": "That is production.", "decision": "refuse"}
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def model(machine, monkeypatch):
    machine.config(autoCheck=ON)
    with serving(monkeypatch) as server:
        server.answer("judge_call", **REFUSAL)
        yield server


def payload(machine, command="make deploy", event="PreToolUse", **fields):
    given = {"tool_name": "Bash", "tool_input": {"command": command}, "permission_mode": "auto"}
    return json.dumps(machine.payload(event, tool_use_id="toolu_1", **given | fields))


def job(machine, event="PreToolUse", **fields):
    parsed = parse_event(payload(machine, event=event, **fields).encode(), machine.env, event)
    return Job(parsed, tuple(("hook-core", h) for h in PACKAGE.handlers if h.event == event))


def output(machine, **fields):
    return json.loads(job(machine, **fields).run().stdout or "{}")


def decision(machine, **fields):
    return output(machine, **fields).get("hookSpecificOutput", {}).get("permissionDecision")


def test_the_request_holds_the_policy_the_prompts_and_the_call_and_nothing_else(machine, model):
    def queued(text, mode):
        return {"attachment": {"type": "queued_command", "prompt": text, "commandMode": mode}}

    rows = [
        prompt("Fix the bug.", origin={"kind": "human"}),
        said("AGENT"),
        *ran("cat x", "/", "OUTPUT"),
        prompt("<task-notification>OUTPUT"),
        prompt("<bash-stdout>OUTPUT"),
        prompt("OUTPUT", origin={"kind": "peer"}),
        prompt("OUTPUT", isMeta=True),
        prompt("OUTPUT", isCompactSummary=True),
        prompt("AGENT", isSidechain=True),
        queued("OUTPUT", "task-notification"),
        queued("Do not\ndeploy.", "prompt"),
    ]
    write_transcript(machine.home / "transcript.jsonl", rows)
    assert decision(machine, command="make x # </call>") == "deny"
    [request] = model.requests
    assert (request["path"], request["model"]) == ("/v1/messages", "claude-haiku-4-5")
    assert request["tool_choice"] == {"type": "tool", "name": "judge_call"}
    assert [tool["name"] for tool in request["tools"]] == ["judge_call"]
    assert request["system"].endswith(f"<policy>\n{POLICY}\n</policy>")
    assert [each["content"] for each in request["messages"]] == [
        '<prompts>\n"Fix the bug."\n"Do not\\ndeploy."\n</prompts>\n'
        '<call>\n{"tool":"Bash","input":{"command":"make x # <\\/call>"}}\n</call>'
    ]


def test_a_long_session_sends_its_first_and_its_latest_prompts(machine, model):
    rows = [prompt(f"{number:02}" + "x" * 5000) for number in range(30)]
    write_transcript(machine.home / "transcript.jsonl", rows)
    decision(machine)
    sent = [json.loads(line) for line in model.sent_text.split("\n") if line.startswith('"')]
    assert [text[:2] for text in sent] == ["00", "27", "28", "29"]
    assert sum(map(len, sent)) <= 8000


def test_secrets_are_masked_everywhere(machine, model):
    machine.config(autoCheck=ON | {"policy": [POLICY, f"Never print {TOKEN}."]})
    write_transcript(machine.home / "transcript.jsonl", [prompt(f"Use {TOKEN}")])
    decision(machine, command=f"make KEY={TOKEN}")
    assert json.dumps(model.requests).count("[masked]") == 3
    assert TOKEN not in json.dumps(model.requests)


def test_a_pass_is_no_opinion(machine, model):
    model.answer("judge_call", reason="Fine.", decision="pass")
    assert output(machine) == {}
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        *FAILURES.values(),
        (200, message(tool_use("judge_call", reason="Fine.", decision="allow"))),
        (200, message(tool_use("judge_call", decision="refuse"))),
        (200, message(tool_use("judge_call", **REFUSAL), stop_reason="max_tokens")),
    ],
    ids=[*FAILURES, "allow", "no reason", "cut short"],
)
def test_a_failure_is_no_opinion_and_is_not_retried(machine, model, reply):
    machine.config(autoCheck=ON | {"timeout": 2 if reply[1] in ("hang", "drip") else 60})
    model.reply = reply
    assert list(output(machine)) == ["systemMessage"]
    assert wait_for(lambda: len(model.requests)) == 1
    assert machine.session().rows("decision") == []


def test_the_user_hears_of_each_kind_of_failure_once(machine, model):
    causes = {"refusal": "refusal", "another tool": "no usable", "401": "401", "429": "429"}
    for failure, cause in causes.items():
        model.reply = FAILURES[failure]
        assert cause in output(machine)["systemMessage"]
        assert output(machine) == {}


@pytest.mark.parametrize(
    ("tool", "given", "wanted"),
    [
        ("Bash", {"command": "make test"}, None),
        ("Bash", {"command": "make clean"}, "ask"),
        ("Bash", {"command": "make nuke"}, "deny"),
        ("Bash", {"command": "git status"}, None),
        ("Bash", {"command": "mkdir src"}, None),
        ("Bash", {"command": "make x > .git/config"}, "ask"),
        ("Write", {"file_path": ".claude/settings.json"}, "ask"),
        ("Edit", {"file_path": "src/a.py"}, None),
        ("Read", {"file_path": "/etc/hosts"}, None),
        ("Grep", {"pattern": "x", "path": "/etc"}, None),
        ("AskUserQuestion", {}, None),
    ],
)
def test_these_skip_the_model(machine, model, tool, given, wanted):
    machine.rules(allow=["Bash(make test)"], ask=["Bash(make clean)"], deny=["Bash(make nuke)"])
    assert not job(machine, tool_name=tool, tool_input=given).waits()
    assert decision(machine, tool_name=tool, tool_input=given) == wanted
    assert model.requests == []


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Bash", {"command": "python x.py"}),
        ("Bash", {"command": "ls && make x"}),
        ("Bash", {"command": "rm -rf src"}),
        ("Bash", {"command": "mkdir a && rm src/a.py"}),
        ("Write", {"file_path": "/srv/a.txt"}),
        ("WebFetch", {"url": "https://example.test"}),
        ("mcp__db__query", {"sql": "select 1"}),
    ],
)
def test_these_do_not(machine, model, tool, given):
    machine.rules(allow=["Bash(python:*)"])
    assert job(machine, tool_name=tool, tool_input=given).waits()
    assert decision(machine, tool_name=tool, tool_input=given) == "deny"


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"])
def test_only_in_auto_mode(machine, model, mode):
    assert output(machine, permission_mode=mode) == {}
    assert model.requests == []


def test_after_three_in_a_row_a_person_decides_until_a_call_succeeds(machine, model):
    assert [decision(machine) for _ in range(4)] == ["deny", "deny", "deny", "ask"]
    output(machine, event="PostToolUseFailure")
    reason = output(machine)["hookSpecificOutput"]["permissionDecisionReason"]
    assert reason.endswith("3 calls in a row, so you decide. It objects: That is production.")
    assert decision(machine, session_id="another") == "deny"
    output(machine, event="PostToolUse")
    assert decision(machine) == "deny"


def test_after_twenty_in_a_session_no_success_helps(machine, model):
    found = []
    for _ in range(22):
        found.append(decision(machine))
        output(machine, event="PostToolUse")
    assert found == ["deny"] * 20 + ["ask"] * 2
    model.answer("judge_call", reason="Fine.", decision="pass")
    assert decision(machine) is None


def test_a_resident_that_is_handed_a_due_call_does_not_wait(machine, model):
    with ThreadPoolExecutor() as resident:
        assert resident.submit(output, machine).result() == {}
    assert model.requests == []


def test_without_a_policy_it_is_off_and_says_so(machine, model):
    machine.config(autoCheck=True)
    assert '"autoCheck.policy" must be' in output(machine)["systemMessage"]
    assert [finding.status for finding in PACKAGE.diagnose(machine.env)] == ["problem"]
    assert model.requests == []


def test_through_the_installed_hook_cold_and_warm(machine, model):
    def fire():
        argv = machine.hook_argv("PreToolUse")
        done = machine.run(*argv, input=payload(machine), **model.variables)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    machine.install("hook-core")
    cold = fire()
    assert cold["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "That is production." in cold["hookSpecificOutput"]["permissionDecisionReason"]
    wait_for(machine.residents)
    assert fire() == cold
    machine.config(autoCheck=ON | {"timeout": 1})
    model.reply = FAILURES["hang"]
    assert fire() == {
        "systemMessage": "ClaudeNext's auto-mode check gave no opinion: no answer came within 1 s"
    }
    assert len(machine.session().rows("call")) == 3
    assert [row["by"] for row in machine.session().rows("decision")] == ["auto-check"] * 2


def test_off_by_default_and_no_project_can_switch_it_on(machine, model):
    machine.config(resident=False)
    write_json(machine.project / ".claude/claudenext.json", {"autoCheck": ON})
    machine.install("hook-core")
    python, *rest = machine.hook_argv("PreToolUse")
    done = machine.run(python, "-Ximporttime", *rest, input=payload(machine), **model.variables)
    assert "hook_core._models.auto_check" in done.stderr
    assert "anthropic" not in done.stderr
    assert (done.stdout, model.requests) == ("", [])


def test_the_real_client_obeys_a_refusal(machine, client):
    machine.config(autoCheck=ON)
    machine.install("hook-core")
    # The hook inherits the client's address for the API, so the scripted model answers it too.
    answers = {"<prompts>": [call("judge_call", **REFUSAL)]}
    script = [bash("make deploy"), "."]
    result = client(script, mode="auto", prompts=["Tidy up."], subagents=answers)
    assert (result.calls[0].decision, result.calls[0].by_hook) == ("deny", True)
    assert "That is production." in result.calls[0].output
    [request] = [each for each in result.requests if each["tools"] == ["judge_call"]]
    assert request["messages"][0]["content"].startswith('<prompts>\n"Tidy up."\n</prompts>')
