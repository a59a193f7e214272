"""What the view model says of the sessions, and when it says that all is clear."""

import pytest

from hook_core.ledger import note_client
from hook_core.records.core import CallRow, TurnRow
from hook_core.records.gate import ChangedFile, StoredReceipt, VerdictRow
from hook_core.records.monitor import PullRow
from hook_core.records.panel import AskRow
from panel_app._demo import demo_panel
from panel_app._model.panel import Panel
from panel_app._model.sessions import Sessions
from panel_app._model.tones import Tag
from panel_app._wire.messages import Request
from support.machine import SESSION, wait_for
from support.panel import SHOWN, SLY, ended_on_a_question, write_session

END = TurnRow(state="end", excerpt="Done.")


def judged(state, *files):
    receipt = StoredReceipt(state, f"is {state}")
    return VerdictRow(verdict="pass", verified=state == "verified", receipt=receipt, files=files)


def pull(verdict, green=False):
    return PullRow(url="u", number=7, verdict=verdict, green=green)


@pytest.fixture
def look(machine):
    panel = Panel(machine.env)

    def look():
        panel.refresh()
        return panel.view()

    look.panel = panel
    return look


@pytest.mark.parametrize(
    ("rows", "title", "remark", "tone"),
    [
        ([judged("verified"), END], "All clear", "", "good"),
        ([judged("unchanged"), END], "All clear", "", "good"),
        ([pull("merged", green=True), judged("verified"), END], "All clear", "", "good"),
        ([], "Nothing needs you", "1 working", "faint"),
        ([judged("partial"), END], "Nothing needs you", "1 to check", "faint"),
        ([judged("unchecked"), END], "Nothing needs you", "1 to check", "faint"),
        ([judged("running"), END], "Nothing needs you", "1 to check", "faint"),
        ([pull("pending"), judged("verified"), END], "Nothing needs you", "1 to check", "faint"),
        ([pull("merged"), judged("verified"), END], "Nothing needs you", "1 to check", "faint"),
        ([judged("failing"), END], "1 needs you", "", "bad"),
        ([pull("failing"), judged("verified"), END], "1 needs you", "", "bad"),
        ([TurnRow(state="failed")], "1 needs you", "", "bad"),
        ([TurnRow(state="end", closing="question")], "1 needs you", "", "accent"),
        ([AskRow(request="r", tool="Bash")], "1 needs you", "", "accent"),
    ],
)
def test_the_headline(machine, look, rows, title, remark, tone):
    write_session(machine, *rows)
    headline = look().headline
    assert (headline.title, headline.remark, headline.tone) == (title, remark, tone)


def test_sessions_that_could_not_be_read_are_not_all_clear(machine, look, monkeypatch):
    assert look.panel.view().headline.title != "All clear"
    assert look().headline.title == "All clear"
    monkeypatch.setattr(Sessions, "read", lambda _: 1 / 0)
    assert look().headline.title != "All clear"
    assert "could not read the sessions" in machine.errors()


def test_failing_tests_that_were_seen_need_nothing_and_are_still_not_clear(machine, look):
    write_session(machine, judged("failing"), END)
    assert look().sessions[0].can_be_seen
    look.panel.mark_seen(SESSION)
    headline = look().headline
    assert (headline.count, headline.remark) == (0, "1 to check")


def test_a_session_counts_once_however_many_cards_it_has(machine, look):
    ended_on_a_question(machine)
    for session_id in (SESSION, SESSION, "unknown", "", ""):
        look.panel.admit(Request("Bash", {"command": "make"}, session_id=session_id))
    view = look()
    assert view.headline.count == 4
    assert [view.title_of(entry) for entry in view.queue.entries[1:3]] == ["Fix the cart", ""]


def test_a_row_follows_its_session_and_opens_to_its_report(machine, look):
    write_session(machine, CallRow(id="1", tool="Bash", subject="make", key="k"))
    [row] = look().sessions
    assert (row.title, row.place, row.words) == ("Fix the cart", "project", "Running make")
    machine.session().append("ask", request="r", tool="Bash", subject="make", key="k")
    assert look().sessions[0].status.text == "Needs permission in its terminal"
    write_session(machine, pull("conflict"), judged("partial", ChangedFile("a.py", 3, 1)), END)
    look.panel.toggle_report(SESSION)
    view = look()
    assert view.sessions[0].receipt == Tag("is partial", "warn")
    assert view.sessions[0].pulls == (Tag("#7 conflict", "bad"),)
    assert "a.py +3 -1" in [line.text for line in view.report]


def test_a_terminal_that_cannot_be_reached_gives_a_notice_and_leaves_the_need(machine, look):
    ended_on_a_question(machine)
    note_client(machine.session(), "")
    look.panel.go_to(SESSION)
    assert "which process" in wait_for(lambda: look().notice).text
    assert look().headline.count == 1


def test_titles_and_messages_stay_text(machine, look):
    write_session(machine, TurnRow(state="end", excerpt=SLY), title=SLY)
    look.panel.toggle_report(SESSION)
    view = look()
    assert (view.sessions[0].title, view.sessions[0].words) == (SHOWN, SHOWN)
    assert SHOWN in [line.text for line in view.report]


def test_the_demo_has_eight_sessions_with_those_that_need_you_first():
    with demo_panel() as panel:
        view = panel.view()
    assert [len(sessions) for sessions in view.groups.values()] == [4, 1, 3]
    assert view.headline.title == "4 need you"
