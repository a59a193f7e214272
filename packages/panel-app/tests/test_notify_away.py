"""News for a person who is away: real ledgers, the real Apprise and a real ntfy server."""

import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil
import pytest

from hook_core.ledger import forget_client
from panel_app._model.message import Message
from panel_app._notify import notifier
from panel_app._notify.away import SECONDS_BEFORE_RETRIES, Notifier
from panel_app._notify.doctor import diagnose, setting_problems
from panel_app._notify.services import SendError, Service
from support import ledger_rows as rows
from support.machine import SESSION, wait_for, write_json
from support.ntfy import DESK_TOKEN
from support.panel import IN_A_TERMINAL, free_port

SECRET = "ghp_" + "a1B2" * 9
NOW = time.time()
QUESTION = rows.stop(closing="question", question="Keep src/old.py?")
LONG_AGO = rows.prompt("Fix the cart") | {"at": NOW - 500}


def story(machine, *told, session=SESSION, at=NOW, project="/work/shop"):
    """A live session whose prompt was minutes before `at`, and whose other rows end then."""
    start = rows.START | {"project": project, "at": NOW - 600}
    timed = rows.timed(told, start=at, step=0.001)
    rows.write_session(machine.session(session), [start, LONG_AGO, *timed])


def run(machine, *seconds):
    """Let a new notifier look at so many seconds after NOW."""
    sender = Notifier(machine.env)
    for second in seconds:
        sender.step(NOW + second)


def heard(ntfy):
    return [(message["title"], message["message"]) for message in ntfy.messages("open")]


@pytest.fixture
def webhook():
    """A server that keeps each JSON body, and answers with `status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_): ...

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.status = [], 200
        server.place = f"127.0.0.1:{server.server_port}/s3cr3tpath"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("told", "title", "body"),
    [
        ([rows.ask(subject="git push")], "shop needs permission", "It waits for you."),
        (
            [rows.stop(state="failed", excerpt="No credit")],
            "shop stopped on an error",
            "It waits for you.",
        ),
        ([rows.judged("failing"), rows.STOP], "shop needs a fix", "Its checks are failing"),
        ([QUESTION], "shop needs an answer", "It waits for you."),
        ([rows.denied("git push"), rows.STOP], "shop stopped at a denial", "It waits for you."),
        ([rows.judged("verified"), rows.STOP], "shop finished", "Its code is verified"),
        ([rows.judged("unchecked"), rows.STOP], "shop finished", "Its code is unchecked"),
        ([rows.pull("merged")], "shop: #7 merged", "There is more in claudenext status."),
        ([rows.STOP, rows.pull("failing")], "shop needs a fix: #7 failing", "It waits for you."),
    ],
)
def test_each_kind_goes_once_after_the_wait_in_our_own_words(machine, webhook, told, title, body):
    machine.config(notify={"urls": [f"json://{webhook.place}"]})
    story(machine, *told)
    run(machine, 1, 59)
    assert webhook.bodies == []
    run(machine, 62, 80)
    run(machine, 100, 200)
    assert [(each["title"], each["message"]) for each in webhook.bodies] == [(title, body)]


@pytest.mark.parametrize(
    ("told", "settings"),
    [
        ([QUESTION, rows.PROMPT], {}),
        ([QUESTION, rows.SEEN], {}),
        ([rows.STOP, rows.SEEN], {}),
        ([rows.STOP, rows.ended("prompt_input_exit")], {}),
        ([rows.pull("merged"), rows.SEEN], {}),
        ([rows.pull("ready")], {}),
        ([rows.ask(), {"kind": "decision", "request": "a", "decision": "allow"}], {}),
        ([rows.judged("failing", "block"), rows.STOP], {}),
        ([rows.STOP], {"longTurnSeconds": 900}),
        ([rows.judged("verified"), rows.stop(closing="offer")], {"longTurnSeconds": 900}),
        ([QUESTION], {"on": ["permission", "pull"]}),
    ],
)
def test_what_no_longer_holds_or_was_not_asked_for_is_not_sent(machine, webhook, told, settings):
    machine.config(notify={"urls": [f"json://{webhook.place}"], **settings})
    story(machine, *told)
    run(machine, 1, 62, 100)
    assert webhook.bodies == []


def test_a_run_that_has_exited_is_still_told_of(machine, ntfy):
    machine.config(notify={"urls": [ntfy.url()]})
    story(machine, rows.judged("partial"), rows.STOP, rows.ended("other"))
    forget_client(machine.session())
    run(machine, 1, 62)
    assert heard(ntfy) == [("shop finished", "Its checks are only partial")]
    assert "icon" not in ntfy.messages("open")[0]


def test_a_pull_request_of_two_sessions_is_one_piece_of_news(machine, ntfy):
    machine.config(notify={"urls": [ntfy.url()]})
    story(machine, rows.pull("merged", sha="a"))
    story(machine, rows.pull("merged", sha="b"), session="other", at=NOW + 30)
    run(machine, 62, 92, 200)
    assert [title for title, _ in heard(ntfy)] == ["shop: #7 merged"]


def test_twenty_sessions_that_finish_together_send_a_few_messages(machine, ntfy):
    machine.config(notify={"urls": [ntfy.url()]})
    for number in range(20):
        story(machine, rows.STOP, session=f"s{number}", at=NOW + number / 4)
    run(machine, *range(58, 100))
    counts = [int(title.split()[2]) for title, _ in heard(ntfy)]
    assert len(counts) <= 2
    assert sum(counts) == 20


def test_details_are_masked_and_call_nobody(machine, webhook):
    urls = [f"json://{webhook.place}", f"mmost://{webhook.place}"]
    machine.config(notify={"urls": urls, "details": True})
    subject = f"echo @channel <!here> *bold* [a](b) {SECRET} \x1b[2J"
    story(machine, rows.ask(subject=subject), project="/work/@everyone")
    run(machine, 62)
    [plain] = [body for body in webhook.bodies if "message" in body]
    assert plain["title"] == "@\u200beveryone needs permission"
    assert plain["message"] == (
        "Fix the cart\nBash  echo @\u200bchannel <\u200b!here> *bold* [a](b) [masked] \\x1b[2J"
    )
    [chat] = [body["text"] for body in webhook.bodies if "text" in body]
    assert r"\*bold\* \[a\]" in chat
    assert "@channel" not in chat


def test_a_failing_service_gets_spaced_retries_and_a_line_in_doctor(machine, webhook, ntfy):
    machine.config(notify={"urls": [f"json://{webhook.place}", ntfy.url()]})
    story(machine, QUESTION)
    webhook.status = 429
    run(machine, *range(62, 2000, 7))
    assert len(webhook.bodies) == 1 + len(SECONDS_BEFORE_RETRIES)
    assert len(heard(ntfy)) == 1
    [finding] = diagnose(machine.env)
    assert finding.detail == "URL 1 failed just now: JSON: it is limiting the rate (HTTP 429)"
    stored = [path for path in machine.state_dir.rglob("*") if path.is_file()]
    assert [path.name for path in stored if b"s3cr3t" in path.read_bytes()] == ["config.json"]


def test_news_arrives_when_a_server_comes_back(machine, ntfy):
    machine.config(notify={"urls": [ntfy.url()]})
    story(machine, QUESTION)
    sender = Notifier(machine.env)
    ntfy.kill()
    sender.step(NOW + 62)
    assert [finding.status for finding in diagnose(machine.env)] == ["problem"]
    ntfy.start()
    sender.step(NOW + 73)
    assert len(heard(ntfy)) == 1
    assert [finding.status for finding in diagnose(machine.env)] == ["ok"]


def test_a_damaged_record_is_begun_again(machine, webhook):
    machine.config(notify={"urls": [f"json://{webhook.place}"]})
    write_json(machine.state_dir / "notify/told.json", '{"torn')
    story(machine, QUESTION)
    run(machine, 62)
    run(machine, 100)
    assert len(webhook.bodies) == 1


def test_a_project_can_neither_set_nor_change_anything(machine, webhook, ntfy):
    machine.config(notify={"urls": [ntfy.url()]})
    own = {"urls": [f"json://{webhook.place}"], "details": True}
    write_json(machine.project / ".claude/claudenext.json", {"notify": own})
    story(machine, QUESTION, project=str(machine.project))
    run(machine, 62)
    assert heard(ntfy) == [("project needs an answer", "It waits for you.")]
    assert webhook.bodies == []
    assert "is read only from your own config.json" in next(diagnose(machine.env)).detail


@pytest.mark.slow
def test_the_test_command_says_what_failed_and_shows_no_url(machine, ntfy):
    urls = [
        ntfy.url("shut") + f"&token={DESK_TOKEN}",
        ntfy.url("shut", login="desk:s3cr3t@"),
        f"json://127.0.0.1:{free_port()}/s3cr3t",
        "nonesuch://s3cr3t",
    ]
    machine.config(notify={"urls": urls})
    done = machine.run("claudenext", "notify", "test")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == [
        "✓ URL 1: ntfy took the sample.",
        "✗ URL 2: ntfy: it refused the login (HTTP 401).",
        "✗ URL 3: JSON: it could not be reached, or did not answer in time.",
        "✗ URL 4: Apprise cannot read this URL.",
    ]
    assert [message["title"] for message in ntfy.messages("shut")] == ["ClaudeNext test"]


def notifiers(machine):
    wanted = ["panel_app._notify.away", str(machine.state_dir)]
    everyone = psutil.process_iter(["cmdline"])
    return [process for process in everyone if (process.info["cmdline"] or [])[-2:] == wanted]


@pytest.mark.slow
def test_hooks_start_one_notifier_which_can_be_killed_and_ends_by_itself(machine, ntfy):
    machine.config(notify={"urls": [ntfy.url()], "afterSeconds": 0})
    machine.install()
    machine.fire("UserPromptSubmit", prompt="Go")
    machine.fire("Stop", last_assistant_message="Which of the two do you want?")
    wait_for(lambda: heard(ntfy) and (machine.state_dir / "notify/told.json").exists())
    [first] = notifiers(machine)
    first.kill()
    wait_for(lambda: not notifier.is_running(machine.env))
    machine.fire("StopFailure", error="rate_limit")
    wait_for(lambda: len(heard(ntfy)) > 1)
    machine.fire("SessionEnd", reason="prompt_input_exit")
    wait_for(lambda: not notifiers(machine))
    titles = [title for title, _ in heard(ntfy)]
    assert titles == ["project needs an answer", "project stopped on an error"]
    assert machine.errors() == ""


def test_when_it_is_off_nothing_is_imported_or_started(machine):
    machine.config(resident=False, notify={"desk": False})
    machine.install("panel-app")
    _, *arguments = machine.hook_argv("Stop")
    payload = json.dumps(machine.payload("Stop", last_assistant_message="Which one?"))
    done = machine.run(sys.executable, "-v", *arguments, input=payload, **IN_A_TERMINAL)
    imported = {line.split("'")[1] for line in done.stderr.splitlines() if line[:8] == "import '"}
    ours = {name for name in imported if name.startswith("panel_app._notify.")}
    assert ours == {"panel_app._notify.at_hooks", "panel_app._notify.settings"}
    assert imported.isdisjoint({"apprise", "requests", "segno"})
    assert not (machine.state_dir / "notify").exists()


@pytest.mark.slow
def test_uninstalling_stops_the_notifier(machine, webhook):
    machine.config(notify={"urls": [f"json://{webhook.place}"]})
    machine.install()
    machine.fire("UserPromptSubmit", prompt="Go")
    wait_for(lambda: notifier.is_running(machine.env))
    assert "Stopped the notifier" in machine.run("claudenext", "uninstall").stdout
    wait_for(lambda: not notifiers(machine))


def test_a_longer_name_for_the_section_is_pointed_out(machine):
    machine.config(notifications={"desk": False})
    [problem] = setting_problems(machine.env)
    assert problem.endswith('did you mean "notify"?')


def test_a_web_address_is_told_what_to_become():
    with pytest.raises(SendError, match="jsons://"):
        Service("http://127.0.0.1/hook").send(Message("a", "b"))
