"""`claudenext report`, `seen` and `statusline`, and finding ended sessions with `status`."""

import json
import re
import time

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len

from hook_core._statusline import status_line
from hook_core.overview import read_report
from support.ledger_rows import (
    SEEN,
    START,
    STOP,
    ask,
    denied,
    ended,
    judged,
    prompt,
    pull,
    ran,
    stop,
    timed,
    write_session,
)

PASSED = "✓ 42 tests passed on this code"
HOSTILE = "[red]a[/red] `b` <img src=x> **c** @octocat #1 www.a.io [d](e) \x1b[2J\u202e\n# f"


def store(machine, name, *rows, hours_ago=1, step=2, live=True):
    start = time.time() - hours_ago * 3600
    write_session(machine.session(name), timed([START, *rows], start, step), live)
    return machine.session(name)


def printed(machine, *arguments, **options):
    done = machine.run("claudenext", *arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def ids(machine, *arguments):
    return [each["id"] for each in json.loads(printed(machine, *arguments, "--json"))["sessions"]]


@pytest.fixture
def sessions(machine):
    files = [{"path": "/p/cart.py", "added": 3, "removed": 1}, {"path": "/p/logo.png"}]
    commits = [{"sha": "2f7c5569ae", "subject": "Add a fee"}]
    store(
        machine,
        "shipped",
        prompt("Add a fee"),
        denied("git push -f"),
        judged("failing", "block", summary="You said that tests pass."),
        STOP,
        ran("git push"),
        judged("verified", line=PASSED, files=files, commits=commits),
        stop(excerpt="The fee is in."),
        pull("ready", green=True),
    )
    question = stop(
        excerpt="It builds. Which region?", closing="question", question="Which region?"
    )
    store(machine, "asking", prompt("Deploy"), question, hours_ago=2.5)
    store(machine, "cleared", prompt("Tidy up"), STOP, ended("clear"), hours_ago=3.5, live=False)
    store(machine, "old", prompt("Long ago"), STOP, ended("other"), hours_ago=50, live=False)
    store(machine, "unused")


def test_those_that_need_you_come_first(machine, sessions):
    assert printed(machine, "report").splitlines() == [
        "/p  Deploy  needs an answer  2h  asking",
        "  asks      Which region?",
        "  ended     It builds. Which region?",
        "  waited    2h for you",
        "",
        "/p  Add a fee  finished and verified  59m  shipped",
        "  ended     The fee is in.",
        f"  receipt   {PASSED}",
        "  files     cart.py +3 -1, logo.png",
        "  commits   2f7c556 Add a fee",
        "  github    #7 ready  https://github.com/o/r/pull/7",
        "  denied    Bash  git push -f",
        "  sent back 1 time: You said that tests pass.",
        "",
        "/p  Tidy up  ended  3h  cleared",
    ]


def test_which_sessions_are_shown(machine, sessions):
    assert ids(machine, "report", "--since", "3h") == ["asking", "shipped"]
    assert ids(machine, "report", "--session", "ol") == ["old"]
    assert ids(machine, "status") == ["asking", "shipped", "unused"]
    assert ids(machine, "status", "--since", "1d") == ["asking", "shipped", "unused", "cleared"]
    assert ids(machine, "status", "--all")[-2:] == ["cleared", "old"]


def test_markdown_holds_the_evidence_and_no_words_unless_asked(machine, sessions):
    assert printed(machine, "report", "--session", "shipped", "--markdown").splitlines() == [
        "### p, session `shipped`",
        "",
        "- **State:** finished and verified",
        f"- **Receipt:** {PASSED}",
        "- **GitHub:** https://github.com/o/r/pull/7 is ready (green)",
        "- **Sent back by the gate:** 1 time",
        "- **Denied:** 1 call",
        "- **Commits:**",
        "  - `2f7c556 Add a fee`",
        "- **Files changed:**",
        "  - `cart.py` +3 -1",
        "  - `logo.png`",
    ]
    plain, detailed = (
        printed(machine, "report", "--markdown", *more) for more in ([], ["--details"])
    )
    for words in ("Deploy", "Which region?", "The fee is in.", "push -f", "You said"):
        assert (words in plain, words in detailed) == (False, True)


def test_other_peoples_words_stay_text(machine):
    verdict = judged("failing", line=HOSTILE, files=[{"path": HOSTILE}])
    rows = [prompt(HOSTILE), denied(HOSTILE), verdict, stop(excerpt=HOSTILE)]
    store(machine, "one", *rows, pull(HOSTILE, url=HOSTILE))
    for command in ("report", "status"):
        text = printed(machine, command, "--session", "one")
        assert "[red]a[/red]" in text
        assert not re.search("[\x1b\u202e]|^# f", text, re.MULTILINE)
    blocks = MarkdownIt().parse(printed(machine, "report", "--markdown", "--details"))
    assert [block.tag for block in blocks if block.type == "heading_open"] == ["h3"]
    inline = [token for block in blocks for token in block.children or ()]
    assert {token.type for token in inline} == {
        "text",
        "code_inline",
        "strong_open",
        "strong_close",
    }
    outside_code = "".join(token.content for token in inline if token.type == "text")
    assert not re.search("red|octocat|#1|www", outside_code)


def test_without_the_gate_the_edits_own_counts_are_added_up(machine):
    edits = [ran("/p/a.py", "Edit", added=2, removed=1), ran("/p/a.py", "Edit", added=1, removed=0)]
    [file] = read_report(store(machine, "one", prompt("Go"), *edits)).files
    assert (file.path, file.added, file.removed) == ("a.py", 3, 1)


def test_the_time_waited_adds_prompts_and_endings_and_counts_an_overlap_once(machine):
    answers = [{"kind": "decision", "request": name, "decision": "allow"} for name in "ab"]
    prompts = [ask("a"), ask("b", agent="sub"), *answers]
    question = stop(closing="question")
    rows = [prompt("Go"), prompts, question, SEEN, prompt("This"), question, prompt("That"), STOP]
    assert read_report(store(machine, "one", *rows, step=60)).waited == pytest.approx(5 * 60)


def test_a_need_ends_when_it_is_marked_as_seen(machine, sessions):
    assert machine.run("claudenext", "seen").returncode == 2
    assert printed(machine, "seen", "--all") == "Marked 1 session as seen.\n"
    found = json.loads(printed(machine, "status", "--json"))["sessions"]
    assert [each["needs"] for each in found] == [None] * 3


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (100, f"{PASSED}  #7 ready  1 other needs you"),
        (50, "✓ 42 tests passe…  #7 ready  1 other needs you"),
        (36, "✓  #7 ready  1 other needs you"),
        (32, "#7 ready  1 other needs you"),
        (22, "1 other needs you"),
        (5, ""),
    ],
)
def test_the_status_line_fits_its_width(machine, sessions, columns, expected):
    machine.variables["COLUMNS"] = str(columns)
    assert re.sub(r"\x1b\[\d+m", "", status_line(machine.env, "shipped")) == expected


@pytest.mark.parametrize(
    ("fields", "is_said"),
    [({"agent": "sub", "card": True}, True), ({"agent": "sub"}, False), ({"card": True}, False)],
)
def test_the_status_line_says_where_a_subagents_prompt_is(machine, fields, is_said):
    store(machine, "one", prompt("Go"), ask(**fields))
    assert ("waits in the panel" in status_line(machine.env, "one")) == is_said


def test_the_status_line_as_a_command(machine, sessions):
    line = printed(machine, "statusline", input='{"session_id": "shipped"}')
    assert line.startswith(f"\x1b[32m{PASSED}\x1b[0m  \x1b[32m#7 ready")
    assert printed(machine, "statusline", input='{"session_id": "asking"}') == "\n"
    assert "1 other needs you" in printed(machine, "statusline", input="not JSON")


def test_the_gate_has_the_last_word_on_the_files_that_it_follows(machine):
    paths = ["/p/kept.py", "/p/undone.py", "/p/README.md", "/tmp/plan.md"]
    edits = [ran(path, "Edit", added=5, removed=5) for path in paths]
    changes = [{"kind": "change", "path": path} for path in paths[:2]]
    verdict = judged("unchecked", files=[{"path": "kept.py", "added": 1, "removed": 0}])
    files = read_report(store(machine, "one", *edits, changes, verdict)).files
    assert {file.path: file.added for file in files} == {"kept.py": 1, "README.md": 5}


@pytest.mark.parametrize("command", ["status", "report"])
def test_a_long_title_gives_way_to_the_state(machine, command):
    store(machine, "one", prompt("日本語 " * 20), judged("unchecked"), STOP)
    machine.variables["COLUMNS"] = "70"
    heading = printed(machine, command).splitlines()[0]
    assert cell_len(heading) == 70
    assert "…  finished but unverified" in heading


def test_details_without_markdown_is_refused(machine):
    assert machine.run("claudenext", "report", "--details").returncode == 2


def test_a_quiet_commit_stays_beside_those_that_git_announced(machine):
    commit = {"kind": "shipped", "action": "commit", "outcome": "pass"}
    made = [commit | {"command": "git commit -qm Tax"}, commit | {"detail": "[main 2f7c556] Fee"}]
    verdict = judged("verified", commits=[{"sha": "2f7c556", "subject": "Fee"}])
    report = read_report(store(machine, "one", prompt("Go"), made, verdict, STOP))
    assert report.commits == ("2f7c556 Fee", "git commit -qm Tax")


def test_the_status_line_hides_no_failing_pull_request_behind_a_later_one(machine):
    later = pull("ready", url="https://github.com/o/r/pull/8", number=8, green=True)
    store(machine, "one", pull("failing"), later)
    assert "#7 failing" in status_line(machine.env, "one")


def test_many_files_are_counted_first_and_one_sessions_report_names_them_all(machine):
    files = [{"path": f"part{number}.py", "added": 2, "removed": 1} for number in range(9)]
    store(machine, "one", judged("unchecked", files=files), STOP)
    assert "9 in all, +18 -9: part0.py +2 -1" in printed(machine, "report")
    assert "part8.py +2 -1" in printed(machine, "report", "--session", "one")


def test_a_terminal_that_is_not_utf8_gets_what_it_can_show(machine):
    store(machine, "one", prompt("日本語"), STOP)
    machine.variables["PYTHONIOENCODING"] = "latin-1"
    assert "???" in printed(machine, "status")
    assert "日本語" in printed(machine, "status", "--json")


def test_a_prompt_that_waits_is_not_said_to_be_seen(machine):
    store(machine, "one", ask())
    assert "stays until you answer it" in printed(machine, "seen", "one")
