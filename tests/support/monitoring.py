"""Driving gh-monitor: through its installed hooks, or in this process on a clock of our own."""

import json
import subprocess
import time

import scripted_host
from gh_monitor._settings import Settings
from gh_monitor._watching.feed import Feed
from gh_monitor._watching.watcher import Watcher
from hook_core.ledger import sessions
from hook_core.monitoring import ask_for_fresh_pulls
from support.github_data import URL
from support.machine import SESSION, wait_for


def start_watcher(machine, event="Stop", variables=None, **fields):
    """The installed background hook, running. The caller ends it."""
    process = subprocess.Popen(
        machine.hook_argv(event, background=True),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=machine.project,
        env=machine.variables | (variables or {}),
    )
    with process.stdin:
        process.stdin.write(json.dumps(machine.payload(event, **fields)))
    return process


class Simulation:
    """Watchers, the real gh and the fake GitHub, on a clock that jumps to whatever is due next.

    The ledger takes its times from `time.time`, so the caller puts `clock` in its place.
    """

    def __init__(self, machine, github):
        self.machine, self.github = machine, github
        self.now = time.time()
        self.watchers = {}
        self.wakes = []
        self.woken_at = []
        github.clock = self.clock

    def clock(self):
        return self.now

    def notice(self, action="open", session=SESSION, **fields):
        fields = fields if "repo" in fields else {"url": URL, **fields}
        self.machine.session(session).append("pr-noticed", action=action, **fields)

    def stop(self, session=SESSION, claimed=True, worked=True, **settings):
        """End a turn, with a new watcher as after a wake. Returns the text that it wakes with.

        With `claimed`, the gate asks for a fresh read. With `worked`, a tool call has just ended.
        """
        if claimed and worked:
            self.now += 0.01
            self.machine.session(session).append("result", id="last")
            self.now += 0.01  # A row's time is rounded, perhaps upwards.
        if claimed:
            ask_for_fresh_pulls(self.machine.session(session))
        feed = Feed(self.machine.env, self.machine.variables, self.clock)
        watcher = Watcher(self.machine.session(session), feed, Settings(**settings))
        self.watchers[session] = watcher
        return self._look(watcher, stopped=True)

    def run(self, seconds):
        """Let time pass. Returns the wakes in it."""
        before, end = len(self.wakes), self.now + seconds
        for watcher in self.watchers.values():
            watcher.history.catch_up()
        while (watcher := min(self.watchers.values(), key=lambda w: w.due)).due <= end:
            self.now = max(self.now, watcher.due)
            self._look(watcher)
        self.now = end
        return self.wakes[before:]

    def rows(self, session=SESSION):
        return self.machine.session(session).rows("pr")

    def _look(self, watcher, **why):
        watcher.look(**why)
        if text := watcher.wake():
            self.wakes.append(text)
            self.woken_at.append(self.now)
        return text


class Sitting:
    """The real client in a terminal, where it stays idle between turns."""

    def __init__(self, machine, github, terminal, script, **options):
        self.machine, self.terminal = machine, terminal
        variables = github.variables | {"CLAUDENEXT_HOME": str(machine.state_dir)}
        argv, self._logs = scripted_host.prepare(
            machine.project,
            script,
            home=machine.home,
            env=variables,
            interactive=True,
            timeout=600,
            **options,
        )
        terminal.start(*argv)
        self.wait_for("session")
        terminal.wait_for("mode on")  # Keys sent before the footer is drawn are lost.

    def prompt(self, text):
        self.terminal.type(text)
        self.terminal.wait_for(text)
        self.terminal.keys("Enter")

    def rows(self, *kinds):
        return [row for session in sessions(self.machine.env) for row in session.rows(*kinds)]

    def wait_for(self, kind, count=1):
        """The rows of this kind, once there are so many."""
        try:
            wait_for(lambda: len(self.rows(kind)) >= count, 90)
        except AssertionError:
            raise AssertionError(f"no {kind} row {count}:\n{self.terminal.text()}") from None
        return self.rows(kind)

    @property
    def sent(self):
        """All that the model was told, as of its last request."""
        requests = scripted_host.read_jsonl(self._logs / "requests.jsonl")
        return scripted_host.Result(0, False, "", [], [], requests, self.machine.home).sent
