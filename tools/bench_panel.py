"""Measure the panel under Xvfb and in tmux: paint time, memory, idle CPU, and how fast it lets go.

    uv run python tools/bench_panel.py

The panel is the process that `panel-app` turns into. It is started through `--watch-paint`, which
adds one line to the card: print the clock once the frame that holds a new card has been flushed.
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

ROUNDS = 30
IDLE_SECONDS = 20


def watch_paint():
    from PySide6.QtCore import QTimer

    from panel_app._faces.desktop.cards import FocusedCard
    from panel_app._run import main

    paint, seen = FocusedCard.paintEvent, [0]

    def timed(card, event):
        paint(card, event)
        if card.entry and (name := card.entry.request.session_id) != seen[0]:
            seen[0] = name
            QTimer.singleShot(0, lambda: print(time.monotonic(), flush=True))

    FocusedCard.paintEvent = timed
    main("desktop", "system")


def report(name, seconds):
    median, worst = statistics.median(seconds) * 1000, max(seconds) * 1000
    print(f"{name:<44}median {median:6.1f} ms   worst {worst:6.1f} ms")


def until(condition):
    """Seconds until it holds."""
    start = time.monotonic()
    while not condition():
        time.sleep(0.002)
    return time.monotonic() - start


def time_paint(wire, panel, rounds, **fields):
    for _ in range(rounds):
        body = json.dumps({"session_id": str(time.monotonic()), **fields}).encode()
        start = time.monotonic()
        connection = wire.send("POST", "/ask", body)
        yield float(panel.stdout.readline()) - start
        connection.close()
        until(lambda: not wire.status()["pending"])
        time.sleep(0.1)


def time_hook(wire, panel, hooks, command):
    for number in range(10):
        start = time.monotonic()
        hook = hooks.start(command, session_id=f"live{number % 5}")
        yield float(panel.stdout.readline()) - start
        hook.terminate()
        until(lambda: not wire.status()["pending"])
        time.sleep(0.1)


def report_rest(face, process):
    time.sleep(1)
    before = sum(process.cpu_times()[:2])
    time.sleep(IDLE_SECONDS)
    share = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS
    print(f"{f'{face}: idle CPU, with 5 live sessions':<44}{share:.2%} of a core")
    print(f"{f'{face}: resident memory':<44}{process.memory_info().rss / 2**20:.0f} MiB")


def time_yes(machine, wire, hooks):
    for number in range(10):
        hooks.start(f"job {number}")
        until(lambda: wire.status()["pending"])
        time.sleep(number * 0.017)
        row = {"type": "call-started", "toolUseId": f"t{number}", "name": "Bash"}
        with (machine.home / "transcript.jsonl").open("a") as file:
            print(json.dumps(row | {"input": {"command": f"job {number}"}}), file=file)
        yield until(lambda: not wire.status()["pending"])


def measure(machine, wire, panel, hooks):
    command = {"command": "cargo fmt --check && cargo test --lib", "description": "Run the tests"}
    call = {"tool_name": "Bash", "tool_input": command, "cwd": str(machine.project)}
    note = {"explanation": "Runs the tests.", "reasoning": "", "risk": "", "risk_level": "LOW"}
    call |= {"suggested_rule": "Bash(cargo test:*)", "note": note}
    report("request to painted card", list(time_paint(wire, panel, ROUNDS, **call)))
    report("hook started to painted card", list(time_hook(wire, panel, hooks, command["command"])))
    report_rest("desktop", psutil.Process(panel.pid))

    big = {"file_path": "/a", "content": ("x" * 79 + "\n") * 62_500}
    call |= {"tool_name": "Write", "tool_input": big}
    report("request to painted card, for a 5 MB Write", list(time_paint(wire, panel, 5, **call)))
    report("Yes in the terminal to card gone", list(time_yes(machine, wire, hooks)))

    waiting = [hooks.start(session_id=f"s{number}") for number in range(20)]
    until(lambda: wire.status()["pending"] == len(waiting))
    panel.kill()
    report(
        "panel killed to all 20 hooks gone",
        [until(lambda: None not in map(subprocess.Popen.poll, waiting))],
    )


def main():
    from panel_app._wire.presence import running_panel
    from support.machine import Machine
    from support.panel import Hooks, Wire, free_port
    from support.screens import Display, Terminal, stop

    with contextlib.ExitStack() as stack:

        def closing(thing):
            return stack.enter_context(contextlib.closing(thing))

        machine = closing(Machine(stack.enter_context(tempfile.TemporaryDirectory())))
        display, wire, hooks = (
            closing(Display()),
            closing(Wire(free_port())),
            closing(Hooks(machine)),
        )
        machine.config(port=wire.port, sound=False)
        machine.install("panel-app")
        for number in range(5):
            machine.fire("SessionStart", session_id=f"live{number}")
        with contextlib.closing(Terminal(machine.variables)) as terminal:
            terminal.start("panel-app", "--terminal")
            terminal.wait_for("Nothing waiting")
            report_rest("terminal", terminal.process)
        until(lambda: not running_panel(machine.env))
        env = machine.variables | {"DISPLAY": display.variables["DISPLAY"]}
        argv = [sys.executable, __file__, "--watch-paint"]
        panel = stack.enter_context(subprocess.Popen(argv, env=env, stdout=subprocess.PIPE))
        stack.callback(stop, panel)
        wire.wait_until_up()
        display.open_panel()
        measure(machine, wire, panel, hooks)


if __name__ == "__main__":
    watch_paint() if "--watch-paint" in sys.argv else main()
