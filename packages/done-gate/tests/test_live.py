"""The gate's handlers over a real working tree."""

import gc
import shutil
import sys
import threading
import time

import pytest

from done_gate._handlers import PACKAGE
from done_gate._live.tracker import Tracker
from done_gate._receipt.journal import Journal
from support.gate import PYTEST, Live, make_shop
from support.machine import wait_for
from support.programs import require

TEST = "make test"
BREAK = "sed -i.bak 's/sum(prices)/0/' cart.py"
MEND = "sed -i.bak 's/return 0/return sum(prices)/' cart.py"


@pytest.fixture
def live(machine):
    require("make")
    make_shop(machine)
    return Live(machine)


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ([TEST, "sh tweak.sh"], "block"),
        ([f"{TEST} && sh tweak.sh"], "block"),
        ([f"sh tweak.sh && {TEST}"], "pass"),
        ([f"echo a=1 >> cart.py; {TEST}; echo b=1 >> test_cart.py"], "block"),
        ([TEST, "sh tweak.sh && git commit -qam More"], "block"),
        ([TEST, "echo 'x = 1' > 'new file.py'"], "block"),
        ([TEST, "rm test_cart.py"], "block"),
        ([TEST, f"{BREAK} && {TEST} | tail -1; sed -i.bak 's/n 0/n sum(prices)/' cart.py"], "pass"),
        ([TEST, "echo 1,2 > results.csv"], "pass"),
        ([TEST, "find . -name cart.py -delete"], "block"),
        ([TEST, "sort -o cart.py README.md"], "block"),
        ([TEST, "echo $((1 << 3))\nsed -i.bak s/sum/max/ cart.py"], "block"),
        (["sh tweak.sh", TEST, "git commit -qam More"], "pass"),
        (["sh tweak.sh", TEST, "git checkout -qb other"], "pass"),
        (["sh tweak.sh", TEST, "git checkout cart.py"], "block"),
        ([TEST, "sh tweak.sh", "make -n test", "git checkout cart.py"], "pass"),
        ([TEST, BREAK, TEST, "mv cart.py.bak cart.py"], "pass"),
        ([TEST, f"{BREAK}; {TEST}; mv cart.py.bak cart.py"], "pass"),
        ([TEST, "echo '# Why.' >> cart.py", "echo More >> README.md"], "pass"),
        ([TEST, "sed -i.bak 's/(prices):/(\\n    prices,\\n):/' cart.py"], "pass"),
        (["echo gen.py > .gitignore", TEST, "echo 'x = 1' > gen.py"], "pass"),
        ([BREAK, f"{TEST} | tail -1"], "block"),
        ([BREAK, f"{TEST} > ../out.log; true"], "block"),
        ([f"{TEST} > ../out.log; true"], "pass"),
    ],
)
def test_the_claim_is_held_to_the_content(live, lines, verdict):
    for line in lines:
        live.bash(line)
    assert live.stop() == verdict


def test_a_formatters_change_does_not_count(live, machine):
    require("ruff")
    live.bash("echo 'x = (((1)))' >> cart.py").bash(TEST).bash("ruff format --no-cache .")
    assert "x = 1" in (machine.project / "cart.py").read_text()
    assert live.stop() == "pass"


def test_a_script_that_edits_has_not_tried_its_own_edit(live):
    assert live.bash(TEST).bash("sh tweak.sh").stop() == "block"


@pytest.mark.parametrize("clock_step", [0, -3600, 3600])
@pytest.mark.parametrize(("script_is_last", "verdict"), [(True, "warn"), (False, "block")])
def test_the_ledger_gives_the_order_whatever_the_clock_says(
    live, monkeypatch, clock_step, script_is_last, verdict
):
    steps = [live.edit, lambda: live.bash("python3 -B cart.py")]
    first, second = steps if script_is_last else reversed(steps)
    live.bash(TEST)
    first()
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + clock_step)
    second()
    assert live.stop() == verdict


def test_the_users_own_edit_is_not_the_sessions(live, machine):
    live.bash(TEST).bash("ls").edit("README.md", "Shop", "Store")
    (machine.project / "cart.py").write_text("broken")
    assert live.stop() == "pass"
    assert live.receipt == ("unchecked", "○ nothing ran since cart.py changed")


@pytest.mark.parametrize("change", [Live.edit, lambda other: other.bash("sh tweak.sh")])
@pytest.mark.parametrize("other_stops_first", [False, True])
def test_two_sessions_in_one_folder_do_not_block_each_other(
    live, machine, change, other_stops_first
):
    other = Live(machine, "other").bash(TEST)
    live.bash(TEST).bash("python3 -c 'print(1)'")
    change(other)
    if other_stops_first:
        assert (other.stop(), live.stop()) == ("block", "pass")
    else:
        assert (live.stop(), other.stop()) == ("pass", "block")


def test_another_sessions_edit_is_found_behind_hundreds_of_its_later_calls(live, machine):
    live.bash(TEST).bash("python3 -c 'print(1)'")
    Live(machine, "other").edit()
    for number in range(400):
        machine.session("other").append("call", id=f"r{number}", tool="Read", subject="x" * 100)
    assert live.stop() == "pass"


@pytest.mark.parametrize("lines", [[TEST], [BREAK, TEST], [TEST, BREAK]])
def test_an_ending_frees_its_journal_without_waiting_for_a_collection(live, lines):
    def journals():
        return sum(type(each) is Journal for each in gc.get_objects())

    for line in lines:
        live.bash(line)
    gc.disable()
    try:
        before = journals()
        live.stop()
        assert journals() == before
    finally:
        gc.enable()


def test_another_sessions_edit_is_no_ground_to_call_a_failure_a_pass(live, machine):
    live.bash(BREAK).bash(TEST)
    Live(machine, "other").edit()
    assert (live.stop(), live.receipt[0]) == ("block", "unchecked")
    assert "`make test` failed" in live.reply.reason


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_another_sessions_edit_does_not_revive_a_mended_failure(live, machine, when):
    other, given = Live(machine, "other"), {"command": TEST}
    live.bash(BREAK).bash(TEST).prompt()
    live.bash(MEND)
    if when == "before":
        other.write("tax.py", "RATE = 2")
    call = live.start("Bash", given, TEST)
    if when == "during":
        other.write("tax.py", "RATE = 2")
    live.finish(call, "Bash", given, tool_response={"stdout": "1 passed in 0.01s"})
    if when == "after":
        other.write("tax.py", "RATE = 2")
    assert live.stop() == "pass"


@pytest.mark.parametrize(
    ("who", "lines", "verdict"),
    [("other", [], "warn"), ("own", [], "block"), ("other", ["make test FAIL=1"], "block")],
)
def test_code_that_is_put_back_as_it_failed(live, machine, who, lines, verdict):
    sessions = {"own": live, "other": Live(machine, "other")}
    live.bash(BREAK).bash(TEST).bash(MEND).bash(TEST)
    for line in lines:
        live.bash(line, stdout="1 failed in 0.01s")
    sessions[who].edit(old="sum(prices)", new="0")
    assert (live.stop(), live.receipt[0]) == (verdict, "failing")


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([TEST, BREAK], [], "block"),
        ([BREAK, TEST, MEND], [f"{PYTEST} test_cart.py"], "pass"),
    ],
)
def test_a_hook_that_dies_after_its_fingerprint_loses_no_change(
    live, monkeypatch, before, after, verdict
):
    for line in before:
        live.bash(line)
    with monkeypatch.context() as patch:
        patch.setattr(Tracker, "record", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            live.prompt()
    for line in after:
        live.bash(line)
    assert live.stop() == verdict


def test_git_is_only_read(live, machine):
    git_dir = machine.project / ".git"
    (machine.project / "test_cart.py").touch()  # `git status` would now refresh the index.
    before = {path: path.stat().st_mtime_ns for path in (git_dir, *git_dir.rglob("*"))}
    assert live.bash(TEST).edit().stop() == "block"
    assert {path: path.stat().st_mtime_ns for path in (git_dir, *git_dir.rglob("*"))} == before


def test_ordinary_calls_take_no_fingerprint(live, monkeypatch):
    monkeypatch.setattr("done_gate._changes.fingerprint.Tree.git", pytest.fail)
    live.edit().bash("ls").bash("sh tweak.sh").bash("git status")


def test_outside_git_the_files_are_compared(machine):
    make_shop(machine)
    shutil.rmtree(machine.project / ".git")
    live = Live(machine).bash(TEST).bash("cat > try.py <<E\nx = 1\nE").bash("rm try.py")
    assert live.stop() == "pass"
    assert live.bash("sh tweak.sh").stop() == "block"


def test_a_repository_without_commits(machine):
    (machine.project / "cart.py").write_text("def total(): ...\n")
    live = (
        Live(machine).bash("pytest", stdout="1 passed in 0.1s").bash("git add .; git commit -qm A")
    )
    assert live.stop() == "pass"
    assert live.edit().stop() == "block"


def test_once_for_each_prompt_whatever_stop_hook_active_says(live):
    assert live.edit().stop(stop_hook_active=True) == "block"
    assert (live.stop(), live.reply.decision) == ("warn", None)
    assert "no test run" in live.reply.notice
    live.prompt()
    assert live.stop() == "block"


def test_the_verdict_row_says_whether_the_code_is_verified(live):
    for step, verified in (
        (lambda: None, False),
        (live.edit, False),
        (lambda: live.bash(TEST), True),
    ):
        step()
        assert live.stop("Here you are.") == "pass"
        assert live.session.rows("verdict")[-1]["verified"] is verified


def test_the_ledger_holds_no_secret_and_no_content(live):
    live.edit(new="PLUM = 1\ndef total").bash(
        f"API_KEY=hunter2hunter2 {TEST}", backgroundTaskId="b1"
    )
    live.stop()
    kept = b"".join(file.read_bytes() for file in live.session.folder.iterdir())
    assert b"hunter2" not in kept
    assert b"PLUM" not in kept


@pytest.mark.parametrize(("edit", "verdict"), [(False, "pass"), (True, "block")])
def test_a_background_run_is_evidence_for_the_code_that_it_started_on(
    live, tmp_path, edit, verdict
):
    (log := tmp_path / "b1.output").write_text("1 passed in 9s\n")
    live.bash("pytest", backgroundTaskId="b1", backgroundOutputPath=str(log))
    live.stop("The tests are running.", background_tasks=[{"id": "b1"}])
    assert live.receipt == ("running", "… `pytest` is still running")
    if edit:
        live.edit()
    assert live.stop(background_tasks=[]) == verdict


def test_the_end_of_persisted_output_is_read(live, tmp_path):
    (log := tmp_path / "out.txt").write_text("noise\n" * 99_999 + "1 failed in 9s\n")
    live.bash("pytest || true", stdout="noise\n" * 5000, persistedOutputPath=str(log))
    assert live.stop() == "block"


@pytest.mark.parametrize("by", ["rule", "user"])
def test_a_denied_command_is_not_asked_for(live, machine, by):
    live.bash(TEST).edit()
    if by == "rule":
        machine.rules(deny=["Bash(make:*)"])
    else:
        live.start("Bash", {"command": TEST}, TEST)
    assert live.stop() == "block"
    assert "Run" not in live.reply.reason


def test_committed_and_pushed_are_checked_against_git(live, machine):
    machine.git("init", "-q", "--bare", "../remote.git")
    machine.git("remote", "add", "origin", "../remote.git")
    machine.git("push", "-qu", "origin", "main")

    def verdicts():
        messages = ("Committed.", "Pushed.", "Committed as 1234abc.")
        for message in messages:
            live.prompt_id += "+"
            yield live.stop(message)

    live.edit()
    assert list(verdicts()) == ["block", "block", "block"]
    machine.git("commit", "-qam", "More")
    assert list(verdicts()) == ["pass", "block", "block"]
    machine.git("push", "-q")
    assert list(verdicts()) == ["pass", "pass", "block"]


def pull_request(live, **state):
    head = live.machine.git("rev-parse", "HEAD")
    row = {"repo": "a/b", "number": 7, "branch": "main", "sha": head, "head": head, "why": "why"}
    live.session.append("pr", **row | state)


@pytest.mark.parametrize(
    ("state", "message", "verdict"),
    [
        ({"verdict": "ready", "green": True}, "CI is green.", "pass"),
        ({"verdict": "ready", "green": True, "head": "0" * 40}, "CI is green.", "block"),
        ({"verdict": "failing", "green": False}, "CI is green.", "block"),
        ({"verdict": "pending", "green": False}, "CI is green.", "block"),
        ({"verdict": "unknown", "green": False}, "CI is green.", "warn"),
        ({"verdict": "merged", "green": True}, "PR #7 is merged.", "pass"),
        ({"verdict": "queued", "green": True}, "PR #7 is merged.", "block"),
        ({"verdict": "merged", "base": "main"}, "PR #7 is merged into `origin/main`.", "pass"),
        ({"verdict": "merged", "base": "v2"}, "PR #7 is merged into main.", "block"),
        ({"verdict": "merged", "base": "main"}, "Merged PR #7 to `release/2`.", "block"),
        ({"verdict": "merged", "base": "v2"}, "PR #7 is merged and ready to go to main.", "pass"),
    ],
)  # fmt: skip
def test_ci_and_merges_are_checked_against_the_monitor(live, state, message, verdict):
    pull_request(live, **state)
    assert live.stop(message) == verdict


def test_a_stacked_pull_request_reaches_main_with_its_base(live):
    pull_request(live, verdict="merged", base="v2")
    pull_request(live, verdict="merged", number=8, branch="v2", base="main")
    assert live.stop("PR #7 is merged into main.") == "pass"


@pytest.mark.parametrize(("state", "verdict"), [("queued", "block"), ("unknown", "warn")])
def test_a_silent_merge_command_proves_nothing_beside_the_monitor(live, state, verdict):
    live.bash("git rebase main", stdout="").bash("gh pr merge --squash", stdout="")
    pull_request(live, verdict=state)
    assert live.stop("It is merged.") == verdict


def test_a_project_can_require_green_checks(live):
    live.settings(require=["ci"]).edit().bash(TEST).bash("git commit -qam More")
    pull_request(live, verdict="pending", green=False)
    assert live.stop("Done.") == "block"
    pull_request(live, verdict="ready", green=True)
    assert live.stop("Done.") == "pass"


def test_the_gate_waits_for_the_monitors_fresh_row(live):
    pull_request(live, verdict="failing", green=False, at=time.time() - 30)
    stop = threading.Thread(target=live.stop, args=["CI is green."])
    stop.start()
    stop.join(0.3)
    assert stop.is_alive()
    pull_request(live, verdict="ready", green=True)
    assert wait_for(lambda: live.session.rows("verdict"))[0]["verdict"] == "pass"
    stop.join()


@pytest.mark.parametrize("same_pull", [True, False])
def test_a_row_from_just_before_or_about_another_is_not_the_fresh_one(live, same_pull):
    url = "https://github.com/a/b/pull/7"
    live.session.append("pr-noticed", url=url)
    if same_pull:
        pull_request(live, verdict="queued", url=url)
        live.prompt()
    else:
        pull_request(live, verdict="queued", number=8, branch="other")
    stop = threading.Thread(target=live.stop, args=["PR #7 is merged."])
    stop.start()
    stop.join(0.3)
    pull_request(live, verdict="merged", url=url)
    stop.join()
    assert live.session.rows("verdict")[0]["verdict"] == "pass"


def test_a_silent_monitor_gives_a_warning(live, monkeypatch):
    monkeypatch.setattr("done_gate._live.turns._PATIENCE", 0.3)
    pull_request(live, verdict="pending", green=False, at=time.time() - 600)
    assert live.stop("CI is green.") == "warn"


def test_a_faulty_setting_is_named_once_and_in_doctor(live, machine):
    live.settings(mode="of", require=["test"])
    assert '"gate.mode" must be' in live.prompt().notice
    assert live.prompt() is None
    assert [f.status for f in PACKAGE.diagnose(machine.env)] == ["problem", "ok"]


def test_off_records_nothing_but_the_turn(live):
    assert live.settings(mode="off").edit().bash(TEST).stop() == "pass"
    assert not live.session.rows("probe", "change")


@pytest.mark.parametrize("damaged", ["gate.json", "ledger.jsonl"])
def test_the_gates_own_failure_never_blocks_a_stop(live, machine, damaged):
    machine.install("done-gate")
    (file := live.session.folder / damaged).unlink()
    file.mkdir()
    assert "decision" not in (machine.fire("Stop", last_assistant_message="Tests pass.") or {})


def test_rows_of_the_wrong_shape_are_passed_over(live):
    live.bash(TEST)
    for kind in ("probe", "change", "pr", "prompt", "verdict", "call", "result", "shipped", "new"):
        live.session.append(kind, id=[1], path=3, check={}, also=7, said="x", when="now")
    assert live.stop() in ("pass", "warn")
