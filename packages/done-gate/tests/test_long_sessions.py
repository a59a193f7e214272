"""An ending costs the same however long the session is, and what is carried over alters nothing."""

import cProfile
import random
from collections import Counter

import pytest

from done_gate._events import ABSENT, Change, Claim, Ending, Probe
from done_gate._gate.verdict import judge
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.journal import Journal
from done_gate._receipt.receipt import receipt_of
from done_gate._settings import Settings
from support.transcripts import PROJECT, Transcript

SETTINGS = Settings(root=PROJECT)
ENDING = Ending(claims=(Claim("test", "All tests pass.", whole=True), Claim("done", "Done.")))


def random_facts(seed, paths, contents):
    """Few contents, so that edits are often undone. A probe may give an earlier one's outcome."""
    chance, now = random.Random(seed), {}
    for number in range(60):
        if chance.random() < 0.5:
            path, after = f"{PROJECT}/{chance.choice(paths)}", chance.choice(contents)
            yield Change(path=path, before=now.get(path, contents[0]), after=after)
            now[path] = after
        else:
            outcome = chance.choice(["pass", "fail", "running"])
            run = str(number - chance.choice([0, 0, 0, 3]))
            counts = {"passed": chance.randrange(1, 4), "failed": int(outcome == "fail")}
            yield Probe(check="test", command="pytest", outcome=outcome, id=run, **counts)


def is_undone(changes):
    put_in = Counter((each.path, each.after) for _, each in changes)
    return put_in == Counter((each.path, each.before) for _, each in changes)


@pytest.mark.parametrize("seed", range(10))
def test_the_last_pass_on_the_present_code_is_found_however_far_back(seed):
    journal = Journal(SETTINGS)
    for fact in random_facts(seed, ["a.py", "b.py"], "012"):
        journal.extend([fact])
        passes = [place for place, probe in journal.all(Probe) if probe.outcome == "pass"]
        wanted = [place for place in passes if is_undone(journal.all(Change, place))]
        runs = Evidence(journal).runs
        found = [run.place for run in runs if run.present and run.probe.outcome == "pass"]
        assert found[-1:] == wanted[-1:]


@pytest.mark.parametrize("seed", range(10))
def test_following_a_session_gives_what_reading_it_afresh_does(seed):
    paths = ["a.py", "conftest.py", "tests/test_a.py", ".worktrees/fix/a.py"]
    facts = list(random_facts(seed, paths, ["0", "1", ABSENT]))
    journal = Journal(SETTINGS)
    followed = Evidence(journal)
    for count, fact in enumerate(facts, start=1):
        journal.extend([fact])
        followed = Evidence(journal, followed)
        afresh = Evidence(Journal(SETTINGS, facts[:count]))
        assert followed.recoveries == afresh.recoveries
        assert receipt_of(followed) == receipt_of(afresh)
        assert judge(followed, ENDING) == judge(afresh, ENDING)


def test_ten_times_the_turns_take_ten_times_the_calls(tmp_path):
    def calls(turns):
        transcript = Transcript()
        for turn in range(turns):
            transcript.edit(f"src/a{turn}.py").failing().edit().passing()
            transcript.say("Done. All tests pass.").user("Go on.")
        with cProfile.Profile(builtins=False) as profile:
            endings = transcript.endings(tmp_path)
        assert [each.receipt.state for each in endings] == ["verified"] * turns
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)  # This loads the lexicon.
    assert calls(100) < 11 * calls(10)
