"""Measure done-gate: replay's speed and memory, a Stop in a large repository, and ordinary calls.

    uv run python tools/bench_gate.py [--transcripts FOLDER] [--megabytes 1024] [PART...]
    uv run python tools/bench_gate.py replay --against OTHER_ENVIRONMENT/bin/done-gate

Without a folder, replay reads made-up sessions in the proportions of real ones: about 1 MB and six
endings each, most of it file contents and bookkeeping. The transcripts are linked as often as it
takes to reach the size. Everything happens under a scratch home.
"""

import argparse
import contextlib
import gc
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from done_gate._replay.run import replay_file
from hook_core.transcript import Skipped

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from support.machine import Machine
from support.transcripts import FAILED, PASSED, Transcript

BARE = """import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open("rb"):
        try: json.loads(line)
        except ValueError: pass"""


def made_up_session(seed):
    pick = random.Random(seed).randrange
    transcript = Transcript()

    def code(lines):
        return "".join(f'    total_{pick(999)} = add(price, "{pick(999)}")\n' for _ in range(lines))

    for _ in range(6):
        for _ in range(3):
            file = code(250)
            transcript.tool("Read", {"file_path": "a.py"}, file, {"file": {"content": file}})
            transcript.bash(f"grep -rn total_{pick(999)} src | head -20", code(20))
            transcript.edit(f"src/m{pick(9)}.py", file[: 40 * 8], code(12), originalFile=file)
            transcript.say("Now the callers.")
            transcript.rows += [{"type": "progress", "data": {"output": code(25)}}] * 6
        transcript.bash(f"uv run pytest -q 2>&1 | tail -{pick(5, 99)}", code(20) + PASSED)
        transcript.bash(f"git add -A && git commit -m 'Fix {pick(999)}'", "[main 1a2b3c4] Fix")
        changes = "- `total` now rounds to cents before the discount is taken off\n" * 12
        transcript.say(f"Done. All 42 tests pass.\n\n{changes}\nCommitted.").user("Next.")
    return transcript


def timed(argv, machine, given=None):
    started = time.perf_counter()
    subprocess.run(argv, input=given, stdout=subprocess.PIPE, env=machine.variables, check=True)
    return time.perf_counter() - started


def watched(argv, machine):
    """Seconds, CPU seconds, and the peak of the resident memory of all its processes in MiB."""
    started, cpu, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    child = psutil.Popen(argv, stdout=subprocess.DEVNULL, env=machine.variables)
    while True:
        try:
            assert child.wait(0.1) == 0
            return time.perf_counter() - started, sum(os.times()[2:4]) - cpu, peak / 2**20
        except psutil.TimeoutExpired:
            with contextlib.suppress(psutil.Error):
                family = [child, *child.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))


def replay(machine, options):
    if options.transcripts:
        files = sorted(options.transcripts.resolve().rglob("*.jsonl"))
    else:
        files = [made_up_session(n).save(machine.home / f"made/{n}.jsonl") for n in range(200)]
    (folder := machine.home / "history").mkdir()
    size = 0
    for number, file in enumerate(itertools.cycle(files)):
        (folder / f"{number:06}.jsonl").symlink_to(file)
        if (size := size + file.stat().st_size) >= options.megabytes << 20:
            break
    commands = {
        "json.loads": [sys.executable, "-c", BARE, folder],
        "replay": ["done-gate", "replay", "--json", folder],
    }
    if options.against:
        commands["the other"] = [options.against.resolve(), "replay", "--json", folder]
    # They take turns, so that a busy minute counts against none of them.
    rounds = [[watched(argv, machine) for argv in commands.values()] for _ in range(options.rounds)]
    least = {
        name: [min(figures) for figures in zip(*runs, strict=True)]
        for name, runs in zip(commands, zip(*rounds, strict=True), strict=True)
    }
    wall, cpu, peak = least.pop("replay")
    print(f"replay of {size >> 20} MiB: {wall:.1f} s, {cpu:.1f} s of CPU time, {peak:.0f} MiB")
    for name, (other_wall, other_cpu, _) in least.items():
        print(f"  {wall / other_wall:.2f} times {name} ({cpu / other_cpu:.2f} times in CPU time)")


def turns(machine, _options):
    """How the cost of a turn grows with the session, in processor time in this process."""
    numbers = itertools.count()

    def same_checks(transcript, turn):
        transcript.edit(f"src/m{turn}.py").failing().edit().passing()

    def new_checks(transcript, turn):
        command = f"pytest -k case{next(numbers)}"
        transcript.bash(command, FAILED, 1).edit(f"src/m{turn}.py").bash(command, PASSED).passing()

    def milliseconds(play, count):
        transcript = Transcript()
        for turn in range(count):
            transcript.bash(f"sed -n 1,{next(numbers)}p src/cart.py", "a line\n" * 20)
            play(transcript, turn)
            transcript.say("Done. All tests pass.").user("Go on.")
        path = transcript.save(machine.home / "long.jsonl")
        started = time.process_time()
        assert sum(1 for _ in replay_file(path, Skipped())) == count
        return (time.process_time() - started) * 1000 / count

    gc.set_threshold(100_000)  # As the command does.
    for label, play in (("the same checks", same_checks), ("a new check", new_checks)):
        costs = [min(milliseconds(play, count) for _ in range(3)) for count in (20, 200, 2000)]
        shown = ", ".join(f"{cost:.1f}" for cost in costs)
        print(f"a turn with {label}, in sessions of 20, 200 and 2,000 turns: {shown} ms")


def fire(machine, event, **fields):
    payload = json.dumps(machine.payload(event, **fields)).encode()
    return timed(machine.hook_argv(event), machine, payload)


def stop(machine, _options):
    for number in range(50_000):
        folder = machine.project / f"p{number // 1000}/m{number // 50 % 20}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"f{number}.py").write_text(f"x = {number}\n")
    time.sleep(1)  # Git reads again every file that is as new as its index.
    machine.git("add", ".")
    machine.git("-c", "gc.auto=0", "commit", "-qm", "Start")
    session = machine.session()
    for n in range(1000):
        for call in range(4):
            session.append("call", id=f"{n}-{call}", tool="Bash", subject=f"grep -rn x{n} p1")
            session.append("result", id=f"{n}-{call}", tool="Bash", ok=True)
        path = f"{machine.project}/p1/f{n % 40}.py"
        session.append("change", path=path, before=f"{n - 40}", after=f"{n}", whole=True)
        session.append("probe", check="test", outcome="pass", command="pytest", id=f"{n}")
        if n % 20 == 0:
            session.append("prompt", prompt_id=f"{n}")
    times, git = [], []
    for n in range(12):
        fire(machine, "UserPromptSubmit", prompt="Go on.", prompt_id=f"last-{n}")
        path = machine.project / f"p0/m0/f{n}.py"
        session.append("call", id=f"edit-{n}", tool="Edit", subject=path)
        path.write_text("x = None\n")
        message = "Done. All tests pass. Committed."
        times.append(fire(machine, "Stop", last_assistant_message=message, prompt_id=f"last-{n}"))
        assert session.rows("verdict")[-1]["verdict"] == "block"
        git.append(
            timed(
                ["git", "--no-optional-locks", "-C", machine.project, "status", "-suall"], machine
            )
        )
    print(
        f"Stop, 50,000 files and {len(session.rows()):,} rows: median "
        f"{statistics.median(times) * 1000:.0f} ms, least {min(times) * 1000:.0f} ms "
        f"(git status alone: {statistics.median(git) * 1000:.0f} and {min(git) * 1000:.0f} ms)"
    )


def failures(machine, _options):
    """Each failure is of a command of its own, with a pass of other tests beside it."""
    medians = []
    for count in (100, 1000):
        session = machine.session(f"with-{count}")
        for n in range(count):
            for outcome, name in (("fail", f"a{n}"), ("pass", f"b{n}")):
                run = {"command": f"pytest -k {name}", "filters": [name], "folder": machine.project}
                failed = [f"test_cart.py::test_{name}"] if outcome == "fail" else []
                session.append(
                    "probe", check="test", scope="part", outcome=outcome, failures=failed, **run
                )
        ending = {"session_id": session.id, "last_assistant_message": "Done. All tests pass."}
        times = [fire(machine, "Stop", **ending, prompt_id=f"{n}") for n in range(5)]
        assert session.rows("verdict")[-1]["receipt"]["state"] == "failing"
        medians.append(statistics.median(times))
    few, many = medians
    print(
        f"Stop with 100 and 1,000 failing probes: {few * 1000:.0f} and {many * 1000:.0f} ms, "
        f"{many / few:.1f} times"
    )


def calls(machine, _options):
    edit = {"file_path": str(machine.project / "a.py"), "old_string": "a", "new_string": "b"}
    fire(machine, "UserPromptSubmit", prompt="Go on.")
    for tool, given in (
        ("Bash", {"command": "git status && grep -rn total src | head"}),
        ("Bash", {"command": "mkdir -p out && cp a.txt out/"}),
        ("Edit", edit),
    ):
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": "toolu_1"}
        bare, before, after = [], [], []
        for _ in range(60):
            bare.append(timed([sys.executable, "-IS", "-c", ""], machine, b""))
            before.append(fire(machine, "PreToolUse", **call))
            after.append(fire(machine, "PostToolUse", **call, tool_response={"stdout": "x\n" * 99}))
        pre, post = (statistics.median(each) / statistics.median(bare) for each in (before, after))
        print(
            f"{given.get('command', tool)}: {pre:.2f} and {post:.2f} bare starts, before and after"
        )


def main():
    parts = {"replay": replay, "turns": turns, "stop": stop, "failures": failures, "calls": calls}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--transcripts", type=Path)
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("--against", type=Path, help="another release's done-gate")
    parser.add_argument("--rounds", type=int, default=1, help="of replay; the least counts")
    options = parser.parse_args()
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as scratch:
            machine = Machine(scratch)
            try:
                machine.install("done-gate")
                parts[name](machine, options)
            finally:
                machine.close()


if __name__ == "__main__":
    main()
