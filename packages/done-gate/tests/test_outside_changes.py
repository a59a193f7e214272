"""What the views make of a receipt when its code is changed after the ending, by someone else."""

import json
import os

import pytest

from done_gate._live import snapshots
from hook_core import snapshot
from hook_core._statusline import status_line
from hook_core.ledger import note_client
from hook_core.overview import Follower, Overview, State, _outdated
from support.gate import CART, Live, commit_files

PASSED = "1 passed in 0.01s"
FILES = {
    "cart.py": CART,
    "lib/deep/tax.py": "RATE = 1\n",
    "test_cart.py": "",
    "pyproject.toml": "",
    "README.md": "",
    ".gitignore": "build\n",
}


def verified(machine, session_id="one"):
    live = Live(machine, session_id).write("cart.py", f"FEE = 1\n{CART}")
    live.bash("pytest", stdout=PASSED).stop()
    note_client(live.session, str(os.getpid()))
    assert Follower(live.session).read().state == State.VERIFIED
    return live


@pytest.fixture
def live(machine):
    commit_files(machine, FILES)
    return verified(machine)


@pytest.fixture
def no_pause(monkeypatch):
    monkeypatch.setattr(_outdated, "_LEAST_SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(_outdated, "_SHARE_OF_A_CORE", float("inf"))


def after(live, command):
    assert live.machine.run("sh", "-ec", command).returncode == 0
    return Follower(live.session).read()


@pytest.mark.parametrize(
    ("command", "changed"),
    [
        ("echo 'FEE = 2' >> cart.py", "cart.py"),
        (
            "echo 'RATE = 2' > lib/deep/tax.py; touch -t 200001010000 lib/deep/*",
            "lib/deep/tax.py",
        ),
        ("git checkout -q cart.py", "cart.py"),
        ("rm -r lib", "lib/deep/tax.py"),
        ("rm cart.py; mkfifo cart.py", "cart.py"),
        ("echo '[project]' > pyproject.toml", "pyproject.toml"),
        ("touch lib/new.py", "lib/new.py"),
        ("mkdir -p new/er; touch new/er/fee.py", "new/er/fee.py"),
        ("git commit -qam Fee; git checkout -q HEAD~; git checkout -q main", ""),
        ("git stash -q; git stash pop -q; touch lib/deep/tax.py", ""),
        ("echo More > README.md; touch notes.txt .#cart.py cart.py.swp", ""),
        ("mkdir build .venv; touch build/cart.py .venv/site.py", ""),
        ("git worktree add -q other", ""),
    ],
)
def test_only_other_code_takes_the_green_away(live, command, changed):
    summary = after(live, command)
    assert summary.receipt.line.startswith(f"○ stale since {changed} changed" if changed else "✓")
    assert summary.state == (State.UNVERIFIED if changed else State.VERIFIED)
    assert summary.stale == ({"test"} if changed else set())


def test_every_view_says_so(live, machine):
    after(live, "echo 'RATE = 2' > lib/deep/tax.py")
    line = "○ stale since lib/deep/tax.py changed (was: 1 test passed on this code)"
    [status] = json.loads(machine.run("claudenext", "status", "--json").stdout)["sessions"]
    assert status["receipt"] == {"state": "unchecked", "line": line}
    assert (status["needs"], status["probes"][0]["stale"]) == (None, True)
    markdown = machine.run("claudenext", "report", "--markdown").stdout
    assert "finished but unverified" in markdown
    assert line in markdown
    assert line in status_line(machine.env, "one")


@pytest.mark.usefixtures("no_pause")
def test_a_follower_sees_the_change_and_its_undoing(live):
    follower = Follower(live.session)
    assert follower.read() is follower.read()
    after(live, "git stash -q")
    assert follower.read().state == State.UNVERIFIED
    after(live, "git stash pop -q")
    assert follower.read().state == State.VERIFIED


def test_the_next_pass_is_green_again(live):
    after(live, "echo 'RATE = 2' > lib/deep/tax.py")
    live.prompt()
    live.bash("pytest", stdout=PASSED).stop()
    assert Follower(live.session).read().state == State.VERIFIED


def test_a_failure_stands_although_its_probe_is_stale(live):
    live.prompt()
    live.edit().bash("pytest", stdout="1 failed in 0.01s").stop("A test fails.")
    summary = after(live, "git checkout -q cart.py")
    assert (summary.needs, summary.receipt.state, summary.stale) == ("failure", "failing", {"test"})


def test_a_lost_snapshot_vouches_for_nothing(live):
    (live.session.folder / "snapshot.json").write_text("[")
    assert Follower(live.session).read().receipt.line.startswith("○ may be stale")


def test_sessions_on_the_same_code_share_one_look_and_do_not_repeat_it(live, machine, monkeypatch):
    verified(machine, "two")
    looks = []
    monkeypatch.setattr(_outdated, "first_change", lambda each, _: looks.append(each) or "")
    monkeypatch.setattr(_outdated, "_LEAST_SECONDS_BETWEEN_LOOKS", 3600)
    overview = Overview(machine.env)
    assert len(overview.read()) == len(overview.read()) == 2
    assert len(looks) == 1


def test_of_too_many_files_those_beside_the_work_are_kept(machine, monkeypatch):
    monkeypatch.setattr(snapshots, "_MOST_FILES", 2)
    commit_files(machine, FILES)
    live = Live(machine).write("lib/deep/fee.py", "FEE = 1\n")
    live.bash("pytest", stdout=PASSED).stop()
    kept = snapshot.load_snapshot(live.session, live.session.rows("verdict")[-1]["snapshot"])
    [folders] = kept.trees.values()
    assert set(folders["lib/deep"]) == {"fee.py", "tax.py"}
    assert after(live, "touch notes.txt").state == State.VERIFIED


def test_a_file_that_a_sparse_checkout_lacks_is_not_missed(machine):
    commit_files(machine, FILES)
    machine.git("sparse-checkout", "set", "nothing")
    assert after(verified(machine), "touch notes.txt").state == State.VERIFIED
