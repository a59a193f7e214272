"""Answering from a phone: the real queue and hook, and a real ntfy server."""

import contextlib
import ctypes
import json
import threading
import time

import pytest

from hook_core.config import load_config, set_config
from panel_app._model.entry import Action
from panel_app._notify import notifier
from panel_app._notify.away import Notifier
from panel_app._notify.doctor import diagnose
from panel_app._notify.in_panel import Notifications
from panel_app._notify.settings import load_settings
from panel_app._notify.stored import save_approved_phone
from panel_app._wire.messages import Note
from support.machine import wait_for
from support.ntfy import DESK_TOKEN, PASSWORD, PHONE_TOKEN, buttons, press, request
from support.panel import write_session

pytestmark = pytest.mark.slow

PR_GET_DUMPABLE, PR_SET_DUMPABLE = 3, 4
ALLOWED = {"decision": "allow", "remember": False, "by_phone": True}
DENIED = {"decision": "deny", "remember": False, "by_phone": True}


def configure(machine, ntfy, urls=(), after=0, **phone):
    """Saves in one step. A panel that reads a half-written file switches the phone off."""
    section = {"afterSeconds": after, "urls": list(urls), "phone": ntfy.phone_settings(**phone)}
    set_config(machine.env, "notify", section)


@pytest.fixture
def start(machine, panel, ntfy, monkeypatch):
    """Sets the phone up, and runs the panel's notifications as its watcher does, only faster."""
    monkeypatch.setattr("panel_app._notify.notifier.ensure_running", lambda env: None)
    done = threading.Event()
    with contextlib.ExitStack() as stack:
        stack.callback(ctypes.CDLL(None).prctl, PR_SET_DUMPABLE, ctypes.c_ulong(1))

        def watch(notifications):
            while not done.wait(0.05):
                panel.panel.refresh()
                notifications.step()

        def start(approved=True, **settings):
            configure(machine, ntfy, **settings)
            if approved:
                save_approved_phone(machine.env, load_settings(machine.env).phone.fingerprint)
            notifications = stack.enter_context(contextlib.closing(Notifications(panel.panel)))
            watcher = threading.Thread(target=watch, args=(notifications,))
            watcher.start()
            stack.callback(watcher.join)
            stack.callback(done.set)
            return notifications

        yield start
    assert machine.errors() == ""


def nth(ntfy, number, topic="cards"):
    return wait_for(lambda: ntfy.messages(topic)[number - 1 :])[0]


def token(message, label="Allow"):
    return buttons(message)[label]["body"]


def test_allow_is_once_is_recorded_and_replaces_the_notification(machine, ntfy, start, hooks):
    start()
    hook = hooks.start("cargo build")
    card = nth(ntfy, 1)
    assert (card["title"], card["message"]) == ("project: Run a command", "cargo build")
    assert list(buttons(card)) == ["Allow", "Deny"]
    assert len(bytes.fromhex(token(card))) == 16
    assert ctypes.CDLL(None).prctl(PR_GET_DUMPABLE) == 0
    press(card, "Allow")
    assert hooks.decision(hook) == {"behavior": "allow"}
    [row] = machine.session().rows("decision")
    assert (row["decision"], row["by"]) == ("allow", "phone")
    assert not machine.local_file.exists()
    outcome = nth(ntfy, 2)
    assert outcome["title"] == "Allowed from your phone · project: Run a command"
    assert (outcome["sequence_id"], buttons(outcome)) == (card["sequence_id"], {})


def test_a_deny_rule_that_came_meanwhile_wins(machine, ntfy, start, hooks):
    start()
    hook = hooks.start("cargo build")
    card = nth(ntfy, 1)
    machine.rules(deny=["Bash(cargo build)"])
    press(card, "Allow")
    assert hooks.decision(hook)["behavior"] == "deny"
    assert nth(ntfy, 2)["title"].startswith("Denied by a rule")


def test_an_answer_at_the_desk_comes_first(machine, ntfy, start, hooks, panel):
    start()
    hook = hooks.start("cargo build")
    card = nth(ntfy, 1)
    panel.click(Action.DENY)
    press(card, "Allow")
    assert hooks.decision(hook)["behavior"] == "deny"
    assert nth(ntfy, 2)["title"].startswith("Denied in the panel")


def test_no_other_token_approves_a_card(machine, ntfy, start, panel):
    start()
    used = panel.ask("make a")
    press(spent := nth(ntfy, 1), "Allow")
    assert panel.answer(used) == ALLOWED
    gone = panel.ask("make b")
    expired = wait_for(lambda: card_of(ntfy, "make b"))
    gone.close()
    panel.cards(0)
    same_again, other = panel.ask("make a"), panel.ask("make c")
    card = wait_for(lambda: card_of(ntfy, "make a", skip=1))
    its_token = token(card)
    for wrong in (token(spent), token(expired), "0" * 32, its_token[:-1], "allow", "é"):
        ntfy.reply(wrong.encode())
    press(wait_for(lambda: card_of(ntfy, "make c")), "Allow")
    assert panel.answer(other) == ALLOWED
    press(card, "Deny")
    press(card, "Allow")
    assert panel.answer(same_again) == DENIED


def card_of(ntfy, command, skip=0):
    found = [each for each in ntfy.messages() if each["message"] == command and buttons(each)]
    return found[skip] if len(found) > skip else None


def test_nothing_on_this_machine_holds_or_reads_a_token(machine, ntfy, start, hooks, panel):
    start(topic="shut", token=DESK_TOKEN)
    hooks.start("cargo build")
    allow = token(nth(ntfy, 1, "shut"))
    files = [path for path in machine.home.rglob("*") if path.is_file()]
    assert not [path for path in files if allow.encode() in path.read_bytes()]
    assert allow not in json.dumps(panel.status())
    for login in ({}, {"Authorization": f"Bearer {DESK_TOKEN}"}):
        assert request(f"{ntfy.address}/shut/json?poll=1", headers=login)[0] == 403
        assert allow not in request(f"{ntfy.address}/replies/json?poll=1", headers=login)[1]


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("git push --force origin main", "this is High risk"),
        ("echo " + "x" * 600, "it is too long to show whole"),
        ("make a" + "\n" * 20 + "make b", "it is too long to show whole"),
        ("make KEY=ghp_" + "a1B2" * 9, "a secret in it is masked"),
    ],
    ids=["high-risk", "long", "tall", "masked"],
)
def test_a_call_that_cannot_be_judged_on_a_phone_gets_deny_alone(ntfy, start, panel, command, why):
    start()
    asked = panel.ask(command)
    card = nth(ntfy, 1)
    assert list(buttons(card)) == ["Deny"]
    assert card["message"].endswith(f"Allow it at your desk: {why}.")
    assert "a1B2" not in json.dumps(card)
    press(card, "Deny")
    assert panel.answer(asked) == DENIED


@pytest.mark.parametrize("way", ["open", "own token", "url", "url token", "netrc", "local"])
def test_a_topic_that_this_machine_can_read_gets_deny_alone(machine, ntfy, start, panel, way):
    if way == "netrc":
        (machine.home / ".netrc").write_text(f"machine 127.0.0.1 login phone password {PASSWORD}")
    settings = {
        "open": {"topic": "open"},
        "own token": {"token": DESK_TOKEN},
        "url": {"urls": [ntfy.url(login=f"phone:{PASSWORD}@")]},
        "url token": {"urls": [ntfy.url(login=f"{PHONE_TOKEN}@")]},
        "netrc": {},
        "local": {"localServer": False},
    }[way]
    if way == "own token":
        grant(ntfy, "desk", "cards", "read-write")
    start(**settings)
    panel.ask()
    assert list(buttons(nth(ntfy, 1, settings.get("topic", "cards")))) == ["Deny"]
    [phone] = [finding for finding in diagnose(machine.env) if finding.subject == "phone"]
    assert "cards get Deny alone" in phone.detail


def grant(ntfy, *access):
    """Change the server's own list, and start it again."""
    config = json.loads(ntfy.config_file.read_text())
    user, topic, _ = access
    others = [line for line in config["auth-access"] if not line.startswith(f"{user}:{topic}:")]
    ntfy.config_file.write_text(json.dumps(config | {"auth-access": [*others, ":".join(access)]}))
    ntfy.kill()
    ntfy.start()


def test_allow_is_taken_back_when_the_topic_has_been_opened(machine, ntfy, start, panel):
    start()
    panel.ask()
    card = nth(ntfy, 1)
    grant(ntfy, "*", "cards", "read-write")
    press(card, "Allow")
    assert list(buttons(nth(ntfy, 2))) == ["Deny"]
    assert panel.status()["pending"] == 1


def test_allow_is_taken_back_when_a_late_note_says_high_risk(ntfy, start, panel):
    start()
    asked = panel.ask()
    card = nth(ntfy, 1)
    panel.queue.annotate(panel.cards(1)[0], Note("", "", "", "HIGH", by_model=True))
    press(card, "Allow")
    press(nth(ntfy, 2), "Deny")
    assert panel.answer(asked) == DENIED


def test_a_server_that_is_killed_loses_no_later_answer(ntfy, start, panel):
    start()
    before = panel.ask("make a")
    card = nth(ntfy, 1)
    ntfy.kill()
    meanwhile = panel.ask("make b")
    time.sleep(0.5)
    ntfy.start()
    press(card, "Allow")  # Before the panel has found the server again.
    assert panel.answer(before) == ALLOWED
    press(wait_for(lambda: card_of(ntfy, "make b")), "Allow")
    assert panel.answer(meanwhile) == ALLOWED


def test_another_server_gets_nothing_until_a_yes_in_the_panel(
    machine, ntfy, start, panel, start_ntfy
):
    start()
    panel.ask("make a")
    nth(ntfy, 1)
    other = start_ntfy()
    configure(machine, other)
    save_approved_phone(machine.env, load_settings(machine.env).phone.fingerprint)
    _, question = panel.cards(2)
    assert other.address in question.card.body.text
    panel.ask("make b")
    nth(ntfy, 2)
    assert not panel.press(Action.ALLOW, question)  # One key is not enough.
    assert [each["message"] for each in ntfy.messages()] == ["make a", "make b"]
    assert other.messages() == []
    panel.click(Action.CONFIRM, question)
    assert nth(other, 1)["message"] == "make a"
    assert nth(ntfy, 3)["title"].startswith("No longer answered here")


def test_new_settings_that_are_refused_send_nothing(ntfy, start, panel):
    start(approved=False)
    panel.click(Action.DENY)
    panel.ask()
    time.sleep(0.5)
    assert ntfy.messages() == []
    assert panel.status()["pending"] == 1


def test_cards_wait_first_go_a_few_at_a_time_and_end_with_the_panel(machine, ntfy, start, panel):
    notifications = start(after=600)
    for number in range(5):
        panel.ask(f"make {number}")
    time.sleep(0.3)
    assert ntfy.messages() == []
    configure(machine, ntfy)
    nth(ntfy, 3)
    notifications.close()
    quit = ["The panel has quit" in each["title"] for each in ntfy.messages()]
    assert quit == [False] * 3 + [True] * 3


def test_a_card_is_not_sent_again_as_news_to_its_own_topic(machine, ntfy, start, hooks):
    write_session(machine)
    start(urls=[ntfy.url("cards"), ntfy.url("open")])
    with notifier.as_the_only_one(machine.env):  # So that the hook starts none.
        hooks.start("cargo build")
        nth(ntfy, 1)
    Notifier(machine.env).step(time.time() + 5)
    assert [each["title"] for each in ntfy.messages("open")] == ["project needs permission"]
    assert len(ntfy.messages()) == 1


def set_up(machine, *options, input=""):
    return machine.run("claudenext", "notify", "setup", *options, input=input)


def test_setup_walks_through_it_and_shows_a_code(machine, ntfy):
    machine.config(sound=False)
    done = set_up(
        machine, "--local-server", "--replies", "replies", input=f"{ntfy.address}/\ncards\n\n"
    )
    assert done.returncode == 0, done.stderr
    assert "ntfy access everyone cards write-only" in done.stdout
    assert "█" in done.stdout
    section = {"phone": ntfy.phone_settings(), "urls": [ntfy.url("cards")]}
    assert load_config(machine.env).user == {"sound": False, "notify": section}
    assert machine.run("claudenext", "notify", "test").returncode == 0


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--topic", "open", "--local-server"], "anyone can read the topic"),
        (["--topic", "cards"], "the server runs on this machine"),
        (["--topic", "shut", "--local-server"], "refused a notification (HTTP 403)"),
        (["--topic", "a/b"], "at most 64 letters"),
    ],
)
def test_setup_saves_nothing_that_is_unsafe_or_does_not_work(machine, ntfy, options, why):
    done = set_up(machine, "--server", ntfy.address, "--replies", "replies", *options)
    assert done.returncode == 2
    assert why in done.stderr
    assert load_config(machine.env).user == {}


def test_setup_refuses_a_local_server_before_it_asks_for_any_work(machine, ntfy):
    done = set_up(machine, input=f"{ntfy.address}\ncards\n")
    assert "--local-server" in done.stderr
    assert "ntfy access" not in done.stdout


def test_setup_that_fails_says_how_to_keep_the_topic(machine, ntfy):
    done = set_up(machine, "--local-server", input=f"{ntfy.address}\nopen\n\n")
    assert "add --topic open" in " ".join(done.stderr.split())
