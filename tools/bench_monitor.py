"""How soon a failure is reported, and at what cost: `uv run python tools/bench_monitor.py`.

Everything goes through the real gh to the tests' fake GitHub. Each situation is an hour and a half
on a simulated clock, in which a check runs and then fails just after a read: the worst moment.
The last figure is on the real clock, from the installed hook. Exits 1 on a miss.
"""

import bisect
import contextlib
import itertools
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.github import FakeGitHub
from support.github_data import URL, actions_log, check, commit, pull, sha, status
from support.machine import Machine, wait_for
from support.monitoring import Simulation, start_watcher

MOST_SECONDS, MOST_REQUESTS = 30, 150
MINUTES = 90
MARKS = {False: "", True: "  MISS"}
LOG = actions_log("E   assert 2 == 3")
SITUATIONS = {
    "one session": {},
    "three sessions": {"sessions": 3},
    "250 checks": {"others": 249},
    "a push every 10 minutes": {"turn_minutes": 10, "pushes": True},
    "a turn ends every minute": {"turn_minutes": 1},
    "the gate asks every 5 minutes": {"turn_minutes": 5, "claimed": True, "worked": True},
    "the gate asks every minute": {"turn_minutes": 1, "claimed": True},
    "the same, just after a call": {"turn_minutes": 1, "claimed": True, "worked": True},
}
ON_TOP = {"the same, just after a call": 60}
"""Reads an hour that nothing can spare: the agent may have just seen what the last poll did not."""


@contextlib.contextmanager
def scratch():
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Machine(folder)) as machine,
        FakeGitHub(machine) as github,
    ):
        yield machine, github


def with_check(state, oid, others=0):
    rest = (status(f"shard {number}") for number in range(others))
    return pull(commit(check(state=state, log=LOG), *rest, oid=oid))


def simulated(
    sessions=1, others=0, turn_minutes=MINUTES, pushes=False, claimed=False, worked=False
):
    """The most requests in any hour, and the longest that a failure could go unreported."""
    with scratch() as (machine, github):
        world, names = Simulation(machine, github), [f"session-{n}" for n in range(sessions)]
        with mock.patch("time.time", world.clock):
            for turn in range(MINUTES // turn_minutes):
                if pushes or not turn:
                    github.put(with_check("IN_PROGRESS", oid := sha(str(turn)), others))
                    for name in names:
                        world.notice("push", name, sha=oid)
                for name in names:
                    world.stop(name, claimed=claimed, worked=worked)
                world.run(turn_minutes * 60)
            asked = len(github.requests)
            while len(github.requests) == asked:
                world.run(0.5)
            github.put(with_check("FAILURE", oid, others))
            failed_at = github.requests[-1].at
            world.run(300)
    assert len(world.wakes) == sessions, world.wakes
    times = [request.at for request in github.requests]
    hourly = max(bisect.bisect_left(times, at + 3600) - n for n, at in enumerate(times))
    gaps = [later - at for at, later in itertools.pairwise(times) if later <= failed_at]
    return hourly, max(*gaps, world.woken_at[-1] - failed_at)


def on_the_real_clock():
    """Seconds from a failure just after a read, at the slowest pace, to the hook's exit."""
    with scratch() as (machine, github):
        machine.install("gh-monitor")
        github.put(with_check("IN_PROGRESS", oid := sha("real")))
        call = {"tool_input": {"command": "gh pr create"}, "tool_response": {"stdout": URL}}
        machine.fire("PostToolUse", tool_name="Bash", **call)
        with start_watcher(machine) as watcher:
            try:
                wait_for(lambda: github.requests, 60)
                wait_for(lambda: github.requests[-1].at - github.requests[0].at > 30, 90)
                time.sleep(0.5)  # That request is answered by now.
                github.put(with_check("FAILURE", oid))
                failed_at = github.requests[-1].at
                assert watcher.wait(120) == 2
                assert "assert 2 == 3" in watcher.stderr.read()
                return time.time() - failed_at
            finally:
                watcher.terminate()


def main():
    misses = []
    print(f"{'':30}{'requests/hour':>14}{'longest wait':>14}")
    for name, situation in SITUATIONS.items():
        hourly, seconds = simulated(**situation)
        misses.append(hourly > MOST_REQUESTS + ON_TOP.get(name, 0) or seconds > MOST_SECONDS)
        print(f"{name:30}{hourly:14}{seconds:12.1f} s{MARKS[misses[-1]]}", flush=True)
    seconds = on_the_real_clock()
    misses.append(seconds > MOST_SECONDS)
    print(f"{'on the real clock':44}{seconds:12.1f} s{MARKS[misses[-1]]}")
    return int(any(misses))


if __name__ == "__main__":
    sys.exit(main())
