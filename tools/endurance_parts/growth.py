"""How time grows with ten times the rules, the ledger and the transcript.

Each figure is processor time in this process, since the start of a hook would hide the growth.
"""

import itertools
import json
import time

from done_gate._replay.run import replay_file
from hook_core._runtime.dispatch import prepare
from hook_core._runtime.entries import registered_in
from hook_core.overview import Follower
from hook_core.transcript import Skipped
from support.transcripts import Transcript

FACTOR = 10
_USUAL_RULES = 50
_NEW = itertools.count()


def ratios(machine, rows, turns):
    """`rows` are a real session's, and `turns` is the length of the usual transcript."""
    works = {
        f"a call after a change to {_USUAL_RULES} rules": lambda n: _rules(machine, n, fresh=True),
        f"a call under {_USUAL_RULES} known rules": lambda n: _rules(machine, n, fresh=False),
        f"an ending on a ledger of {len(rows):,} rows": lambda n: _ending(machine, rows, n),
        "the panel's first read of that ledger": lambda n: _overview(machine, rows, n),
        f"the replay of a transcript of {turns} turns": lambda n: _replay(machine, turns * n),
    }
    for label, make in works.items():
        usual, tenfold = (min(_seconds(make(n)) for _ in range(3)) for n in (1, FACTOR))
        yield label, tenfold / usual


def _seconds(work):
    started = time.process_time()
    assert work(), "the work was not done"
    return time.process_time() - started


def _hook(machine, event, **fields):
    entries = registered_in(json.loads(machine.settings_file.read_text()))
    [route] = [e.route for e in entries if e.route.event == event and not e.route.background]
    payload = json.dumps(machine.payload(event, **fields)).encode()
    return lambda: prepare(machine.env, route, payload).run().stdout


def _rules(machine, factor, fresh):
    """A fifth each of five kinds. Most name the program of the call, so no index passes them by."""
    numbers = [next(_NEW) for _ in range(_USUAL_RULES * factor // 5)]
    machine.rules(
        allow=["Bash(git log:*)", "Bash(cat:*)", *(f"Bash(git a{n}:*)" for n in numbers)],
        ask=[*(f"Bash(git b{n} * --c)" for n in numbers), *(f"Bash(d{n}:*)" for n in numbers)],
        deny=[*(f"Bash(git e{n} -f:*)" for n in numbers), *(f"Read(f{n}/**)" for n in numbers)],
    )

    def call():
        line = f"(git log -n {next(_NEW)} && cat src/a.py)"  # The subshell gets an answer.
        return _hook(machine, "PreToolUse", tool_name="Bash", tool_input={"command": line})

    if not fresh:
        call()()
    return call()


def _long_session(machine, rows, factor):
    """The same work, done `factor` times over."""
    session = machine.session(f"long-{next(_NEW)}")
    session.folder.mkdir()
    span = rows[-1]["at"] - rows[0]["at"] + 1
    with session.ledger.open("w") as ledger:
        for lap, row in itertools.product(range(factor, 0, -1), rows):
            times = {key: row[key] - lap * span for key in ("at", "when") if key in row}
            names = {key: f"{lap}-{row[key]}" for key in ("id", "request") if key in row}
            print(json.dumps(row | times | names), file=ledger)
    return session


def _ending(machine, rows, factor):
    session = _long_session(machine, rows, factor)
    stop = _hook(machine, "Stop", session_id=session.id, last_assistant_message="All tests pass.")
    size = session.ledger.stat().st_size
    return lambda: (stop(), session.rows_since(size, "verdict")[0])[1]


def _overview(machine, rows, factor):
    follower = Follower(_long_session(machine, rows, factor))
    return lambda: follower.read().probes


def _replay(machine, turns):
    transcript = Transcript()
    for turn in range(turns):
        transcript.bash(f"grep -rn name{next(_NEW)} src", "a line\n" * 20).edit(f"src/a{turn}.py")
        transcript.failing().edit().passing().say("Done. All tests pass.").user("Go on.")
    path = transcript.save(machine.home / "long.jsonl")
    return lambda: len(list(replay_file(path, Skipped()))) == turns
