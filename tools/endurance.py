"""Many sessions at once while hooks and each of our other processes are killed at random.

After the storm comes a calm a quarter as long, in which one resident and one panel live through
every call, so that their memory and descriptors can be compared. Everything happens in a scratch
home. Exits 1 when an invariant is broken.
"""

import argparse
import collections
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from endurance_parts import face, growth
from endurance_parts.agent import CALLS_IN_A_TURN, Agent, row_key, rules_of
from endurance_parts.follower import Follower
from endurance_parts.inbox import Inbox
from hook_core.ledger import sessions
from support.github import FakeGitHub
from support.machine import Machine, wait_for, write_json
from support.panel import Wire, free_port

MIB = 2**20
HOOKS_KILLED = 0.02
MOST_GROWTH_MIB, MOST_RESIDENT_MIB = 5, 60
MOST_BYTES_A_CALL, MOST_BYTES_AFTER_PRUNING = 2048, 4096
MOST_RATIO = growth.FACTOR * 1.5
"""Larger data misses the processor's caches more often. Quadratic work would take 100."""
FAULTS = {
    "denies": "denies missed",
    "answers": "answers that were wrong or another call's",
    "endings": "endings judged wrongly",
    "errors": "hooks that failed or hung",
}


class Report:
    def __init__(self):
        self.broken = False

    def figure(self, label, value, most=float("inf"), least=float("-inf")):
        holds = least <= value <= most
        self.broken |= not holds
        shown = f"{value:,.1f}" if isinstance(value, float) else f"{value:,}"
        limit = f"  BROKEN: the limit is {most if value > most else least:,}"
        print(f"  {label:<58}{shown:>9}{'' if holds else limit}", flush=True)

    def none_of(self, label, cases):
        self.figure(label, len(cases), most=0)
        for case in cases[:5]:
            print(f"      {case}")


class Crowd:
    """The sessions, four to a project, and the panel that they share."""

    def __init__(self, machine, sessions, seed):
        self.machine, self._random = machine, random.Random(seed)
        self.projects = [machine.home / f"p{n}" for n in range(max(2, sessions // 4))]
        self.kills = collections.Counter()
        self.sockets = set()
        """One for each resident that was started."""
        self.wire = Wire(free_port())
        machine.install()
        self.inbox = Inbox(machine)
        machine.config(port=self.wire.port, sound=False, notify=self.inbox.settings)
        folders = map(str, (machine.project, *self.projects))
        trusted = {folder: {"hasTrustDialogAccepted": True} for folder in folders}
        write_json(machine.config_dir / ".claude.json", {"projects": trusted})
        for project in self.projects:
            (project / "src").mkdir(parents=True)
            write_json(_local(project), {"permissions": rules_of(project, self.projects)})
            machine.git("init", "-q", cwd=project)
            machine.git("commit", "-q", "--allow-empty", "-m", "Start", cwd=project)
        self.agents = [
            Agent(machine, f"s{n}", self.projects[n % len(self.projects)], self.projects, seed)
            for n in range(sessions)
        ]
        self._start_panel()
        self.follower = None

    def follow_a_pull_request(self, github):
        self.follower = Follower(self.machine, github)

    def _start_panel(self):
        argv = [sys.executable, "-I", face.__file__]
        self.panel = subprocess.Popen(argv, cwd=self.machine.home, env=self.machine.variables)

    def stop_panel(self):
        self.panel.kill()
        self.panel.wait()

    def close(self):
        self.stop_panel()
        self.wire.close()
        self.inbox.close()
        if self.follower:
            self.follower.close()

    def total(self, what):
        return sum(agent.counts[what] for agent in self.agents)

    def work(self, calls, kills=0):
        """Share out `calls`, and kill each kind of process `kills` times meanwhile."""
        first, each = self.total("calls"), -(-calls // len(self.agents))
        kinds = [self._kill_residents, self._kill_panel, self._kill_watcher, self._kill_notifier]
        victims = kinds * kills
        plan = [(first + self._random.randrange(calls), victim) for victim in victims]
        plan.sort(key=lambda step: step[0])
        for agent in self.agents:
            agent.kill_rate = HOOKS_KILLED if kills else 0
        with ThreadPoolExecutor(len(self.agents)) as pool, self._halting():
            jobs = [pool.submit(agent.work, each) for agent in self.agents]
            while wait(jobs, 0.05).not_done or plan:
                self._note_sockets()
                if plan and self.total("calls") > plan[0][0]:
                    plan.pop(0)[1]()
                if any(job.done() and job.exception() for job in jobs):
                    plan.clear()
        for job in jobs:
            job.result()

    @contextlib.contextmanager
    def _halting(self):
        """After Ctrl-C, the sessions must not work on until their calls are used up."""
        try:
            yield
        except BaseException:
            for agent in self.agents:
                agent.halted = True
            raise

    def _note_sockets(self):
        with contextlib.suppress(FileNotFoundError):
            for socket in self.machine.state_dir.glob("run/*.sock"):
                self.sockets.add(socket.stat().st_mtime_ns)

    def _kill_residents(self):
        for resident in self.machine.residents():
            with contextlib.suppress(psutil.NoSuchProcess):
                resident.kill()
                self.kills["residents"] += 1

    def _kill_panel(self):
        self.stop_panel()
        self.kills["panels"] += 1
        self._start_panel()

    def _kill_watcher(self):
        self.follower.kill()
        self.kills["watchers"] += 1

    def _kill_notifier(self):
        self.kills["notifiers"] += self.inbox.kill()

    def at_rest(self):
        """The resident's and the panel's id, memory and descriptors, once nothing is going on."""
        wait_for(lambda: len(self.machine.residents()) == 1 and not self.wire.status()["pending"])
        processes = {"resident": self.machine.residents()[0]}
        processes["panel"] = psutil.Process(self.panel.pid)
        return {
            name: (process.pid, process.memory_info().rss / MIB, _steady_descriptors(process))
            for name, process in processes.items()
        }


def _steady_descriptors(process):
    """The least of several looks, since the panel opens the ledgers now and then."""
    return min(time.sleep(0.05) or process.num_fds() for _ in range(20))


def _local(project):
    return project / ".claude/settings.local.json"


def _bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def storm(crowd, calls, kills, report):
    print("Storm")
    started = time.monotonic()
    for agent in crowd.agents:
        agent.open()
    crowd.wire.wait_until_up()
    crowd.work(calls, kills)
    report.figure("sessions", len(crowd.agents))
    for what in ("calls", "hooks", "denies", "cards answered", "cards unanswered", "endings"):
        report.figure(what, crowd.total(what))
    report.figure("hooks killed", crowd.total("hooks killed"))
    for what in ("residents", "panels", "watchers", "notifiers"):
        report.figure(f"{what} killed", crowd.kills[what])
    report.figure("residents started", len(crowd.sockets), most=2 * kills + 1)
    report.figure("seconds", time.monotonic() - started)
    report.none_of("watchers that left by themselves", crowd.follower.early_exits)
    report.figure("wakes for one failed check", crowd.follower.wakes_for_a_failure(), 1, least=1)
    report.figure("messages for one error", crowd.inbox.messages_for_an_error(), 1, least=1)


def calm(crowd, calls, report):
    print("Calm")
    crowd.wire.wait_until_up()
    unanswered = crowd.total("cards unanswered")
    crowd.work(max(calls // 4, 6 * len(crowd.agents)))  # Imports and caches fill here.
    first, before = crowd.total("calls"), crowd.at_rest()
    crowd.work(max(calls - calls // 4, 6 * len(crowd.agents)))
    after = crowd.at_rest()
    report.figure("calls between the two looks", crowd.total("calls") - first)
    report.figure("cards unanswered", crowd.total("cards unanswered") - unanswered, most=0)
    for name, (pid, mib, descriptors) in after.items():
        pid_before, mib_before, descriptors_before = before[name]
        most = MOST_RESIDENT_MIB if name == "resident" else float("inf")
        report.figure(f"{name}: replaced", int(pid != pid_before), most=0)
        report.figure(f"{name}: memory, MiB", mib, most)
        report.figure(f"{name}: memory gained, MiB", mib - mib_before, MOST_GROWTH_MIB)
        report.figure(f"{name}: descriptors gained", descriptors - descriptors_before, most=0)


def audit(crowd, report):
    print("Answers and records")
    for invariant, label in FAULTS.items():
        faults = [text for a in crowd.agents for name, text in a.faults if name == invariant]
        report.none_of(label, faults)
    report.none_of("errors in the log", crowd.machine.errors().splitlines())
    lost, strays, repeats = [], [], 0
    for agent in crowd.agents:
        found = collections.Counter(map(row_key, agent.session.rows()))
        lost += (agent.rows - found).elements()
        strays += [key for key in found if key[1] and f"{agent.name}-" not in key[1]]
        repeats += sum(count - 1 for (_, call), count in found.items() if call)
    report.figure("rows checked", sum(agent.rows.total() for agent in crowd.agents), least=1)
    report.none_of("rows lost", lost)
    report.none_of("rows in another session's ledger", strays)
    report.figure("rows written twice", repeats, most=0)
    report.figure("rules saved", sum(len(agent.saved) for agent in crowd.agents))
    report.none_of("rules lost", [r for p in crowd.projects for r in _lost_rules(crowd, p)])


def _lost_rules(crowd, project):
    present = json.loads(_local(project).read_text())["permissions"]
    for kind, rules in rules_of(project, crowd.projects).items():
        yield from (rule for rule in rules if rule not in present[kind])
    for agent in (agent for agent in crowd.agents if agent.project == project):
        yield from (job for job in agent.saved if not any(job in r for r in present["allow"]))


def wind_down(crowd, report):
    print("Afterwards")
    machine = crowd.machine
    report.figure("state folder, MiB", (size := _bytes_in(machine.state_dir)) / MIB)
    report.figure("state folder, bytes a call", size // crowd.total("calls"), MOST_BYTES_A_CALL)
    long_ago = time.time() - 31 * 86400
    for agent in crowd.agents:
        agent.close()
    for session in sessions(machine.env):
        os.utime(session.ledger, (long_ago, long_ago))
    machine.fire("SessionStart")
    left = _bytes_in(machine.state_dir / "sessions")
    report.figure("sessions a month later, bytes", left, MOST_BYTES_AFTER_PRUNING)
    crowd.stop_panel()
    machine.run("claudenext", "uninstall")
    with contextlib.suppress(AssertionError):
        wait_for(lambda: not machine.processes())
    report.none_of("processes left after `claudenext uninstall`", machine.processes())


def run(folder, options):
    report = Report()
    with contextlib.ExitStack() as stack:
        machine = stack.enter_context(contextlib.closing(Machine(folder)))
        github = stack.enter_context(FakeGitHub(machine))
        crowd = Crowd(machine, options.sessions, options.seed)
        stack.callback(crowd.close)
        crowd.follow_a_pull_request(github)
        storm(crowd, options.calls, options.kills, report)
        calm(crowd, options.calls // 4, report)
        audit(crowd, report)
        rows = crowd.agents[0].session.rows()
        wind_down(crowd, report)
        print(f"Times as long, with {growth.FACTOR} times as much")
        machine.install()
        turns = -(-crowd.agents[0].counts["calls"] // CALLS_IN_A_TURN)
        for label, ratio in growth.ratios(machine, rows, turns):
            report.figure(label, ratio, MOST_RATIO)
    print("An invariant is broken." if report.broken else "Every invariant holds.")
    return report.broken


def _positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default, meaning in (
        ("--sessions", 20, "sessions at once"),
        ("--calls", 20_000, "tool calls in the storm, in all"),
        ("--kills", 40, "times that each kind of process is killed"),
        ("--seed", 1, "chooses the calls and when the kills come"),
    ):
        parser.add_argument(name, type=_positive, default=default, help=f"{meaning} ({default})")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="endurance-") as folder:
        return run(folder, options)


if __name__ == "__main__":
    sys.exit(main())
