"""Measure the panel under Xvfb and in tmux: paint time, memory, idle CPU, and how fast it lets go.

    uv run python tools/bench_panel.py

It exits 1 if a target is missed. The panel is the process that `panel-app` turns into. It is
started through `--watch-paint`, which adds one line to the card: print the clock once the frame
that holds a new card has been flushed.
"""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

SESSIONS = 50
CALLS_IN_A_SESSION = 40
ROUNDS = 20
SECONDS_OF_PULSE = 25
IDLE_SECONDS = 60
"""Long enough to hold one redrawing of the ages."""
MOST_BARE_STARTS = 10
FILES_IN_A_CHECKOUT = 500
MOST_IDLE_PERCENT = 0.5
MOST_MIB = 110
COMMAND = "cargo fmt --check && cargo test --lib"


def watch_paint():
    from PySide6.QtCore import QTimer

    from panel_app._faces.desktop.cards import FocusedCard
    from panel_app._run import main

    paint, painted = FocusedCard.paintEvent, [None]

    def timed(card, event):
        paint(card, event)
        if card.entry and card.entry is not painted[0]:
            painted[0] = card.entry
            QTimer.singleShot(0, lambda: print(time.monotonic(), flush=True))

    FocusedCard.paintEvent = timed
    main("desktop", "system")


def report(name, value, unit, target=None):
    """Print a figure, and return whether it meets its target."""
    is_met = target is None or value <= target
    verdict = "" if target is None else f"   target {target}{'' if is_met else ', MISSED'}"
    print(f"{name:<52}{value:7.2f} {unit}{verdict}")
    return is_met


def report_ms(name, seconds):
    report(name, statistics.median(seconds) * 1000, "ms")


def until(condition):
    """Seconds until it holds."""
    start = time.monotonic()
    while not condition():
        assert time.monotonic() - start < 30, "gave up waiting"
        time.sleep(0.002)
    return time.monotonic() - start


def write_sessions(machine):
    """Live sessions, of which a third are working, a third need an answer, and a third are
    verified, each in its own checkout."""
    from hook_core.records.core import CallRow, ResultRow, TurnRow
    from hook_core.records.gate import StoredReceipt, VerdictRow
    from support.ledger_rows import save_snapshot, write_code
    from support.panel import write_session

    def verified(name):
        root = machine.home / name
        snapshot = save_snapshot(machine.session(name), root, write_code(root, FILES_IN_A_CHECKOUT))
        receipt = StoredReceipt("verified", "✓ 42 tests passed on this code")
        return [
            VerdictRow(verdict="pass", receipt=receipt, snapshot=snapshot),
            TurnRow(state="end"),
        ]

    endings = [lambda _: [], verified, lambda _: [TurnRow(state="end", closing="question")]]
    work = []
    for call in map(str, range(CALLS_IN_A_SESSION)):
        work += [CallRow(id=call, tool="Bash", subject=COMMAND), ResultRow(id=call, ok=True)]
    for number in range(SESSIONS):
        name = f"live{number}"
        write_session(machine, *work, *endings[number % 3](name), session_id=name)


def rest(face, process):
    """Report what an idle panel costs, and return whether that meets the targets."""
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    percent = 100 * (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
    mib = process.memory_info().rss / 2**20
    is_quiet = report(f"{face}: idle CPU", percent, "% of a core", MOST_IDLE_PERCENT)
    return report(f"{face}: resident memory", mib, "MiB", MOST_MIB) and is_quiet


class Bench:
    """The desktop panel with its window open."""

    def __init__(self, machine, wire, hooks, panel):
        self.machine, self.wire, self.hooks, self.panel = machine, wire, hooks, panel

    def painted_at(self):
        return float(self.panel.stdout.readline())

    def wait_until_empty(self):
        until(lambda: not self.wire.status()["pending"])
        time.sleep(0.2)

    def bare_start(self):
        start = time.monotonic()
        subprocess.run([sys.executable, "-IS", "-c", "pass"], check=True)
        return time.monotonic() - start

    def start_hook(self, command):
        """Returns the hook once it holds its card, and the seconds until that was painted."""
        session = self.machine.session("live0")
        asks = len(session.rows("ask"))
        start = time.monotonic()
        hook = self.hooks.start(command, session_id=session.id)
        seconds = self.painted_at() - start
        assert seconds > 0, "an earlier card was painted twice"
        until(lambda: len(session.rows("ask")) > asks)
        time.sleep(1)
        return hook, seconds

    def hook_to_paint(self):
        """Pairs of a bare start and the time from a hook's start to its painted card."""
        for number in range(ROUNDS):
            self.machine.decision(COMMAND, session_id="live0", tool_use_id=f"t{number}")
            time.sleep(0.2)
            bare = self.bare_start()
            hook, seconds = self.start_hook(COMMAND)
            yield bare, seconds
            hook.terminate()
            self.wait_until_empty()

    def request_to_paint(self, rounds, tool, given):
        note = {"explanation": "Runs the tests.", "reasoning": "", "risk": "", "risk_level": "LOW"}
        body = json.dumps({"tool_name": tool, "tool_input": given, "note": note}).encode()
        for _ in range(rounds):
            start = time.monotonic()
            connection = self.wire.send("POST", "/ask", body)
            yield self.painted_at() - start
            connection.close()
            self.wait_until_empty()

    def yes_to_card_gone(self):
        for number in range(10):
            self.start_hook(f"job {number}")
            time.sleep(number * 0.017)
            row = {"type": "call-started", "toolUseId": f"y{number}", "name": "Bash"}
            with (self.machine.home / "transcript.jsonl").open("a") as file:
                print(json.dumps(row | {"input": {"command": f"job {number}"}}), file=file)
            yield until(lambda: not self.wire.status()["pending"])

    def measure(self):
        """Returns whether every target is met."""
        bare, painted = zip(*self.hook_to_paint(), strict=True)
        report_ms("python -IS -c pass", bare)
        report_ms("hook started to painted card", painted)
        ratio = statistics.median(painted) / statistics.median(bare)
        is_quick = report("the same, in bare starts", ratio, "", MOST_BARE_STARTS)
        report_ms(
            "request to painted card", self.request_to_paint(ROUNDS, "Bash", {"command": "x"})
        )
        time.sleep(SECONDS_OF_PULSE)
        is_light = rest("desktop", psutil.Process(self.panel.pid))
        big = {"file_path": "/a", "content": ("x" * 79 + "\n") * 62_500}
        report_ms("request to painted card, 5 MB Write", self.request_to_paint(5, "Write", big))
        report_ms("Yes in the terminal to card gone", self.yes_to_card_gone())
        return is_quick and is_light


def main():
    from panel_app._wire.presence import running_panel
    from support.machine import Machine
    from support.panel import Hooks, Wire, free_port
    from support.screens import Display, Terminal, stop

    with contextlib.ExitStack() as stack:

        def closing(thing):
            return stack.enter_context(contextlib.closing(thing))

        machine = closing(Machine(stack.enter_context(tempfile.TemporaryDirectory())))
        wire = closing(Wire(free_port()))
        machine.config(port=wire.port, sound=False)
        machine.install("panel-app")
        write_sessions(machine)
        with contextlib.closing(Terminal(machine.variables)) as terminal:
            terminal.start("panel-app", "--terminal")
            terminal.wait_for("need you")
            time.sleep(3)
            terminal_is_light = rest("terminal", terminal.process)
        until(lambda: not running_panel(machine.env))
        display = closing(Display())
        env = machine.variables | {"DISPLAY": display.variables["DISPLAY"]}
        argv = [sys.executable, __file__, "--watch-paint"]
        panel = stack.enter_context(subprocess.Popen(argv, env=env, stdout=subprocess.PIPE))
        stack.callback(stop, panel)
        wire.wait_until_up()
        display.open_panel()
        desktop_is_met = Bench(machine, wire, closing(Hooks(machine)), panel).measure()
    return 0 if terminal_is_light and desktop_is_met else 1


if __name__ == "__main__":
    sys.exit(watch_paint() if "--watch-paint" in sys.argv else main())
