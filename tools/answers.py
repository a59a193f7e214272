"""Record what the product says about many command lines, and show what a change does to that.

    uv run tools/answers.py record before/ --transcripts FOLDER --leave-out NAME
    uv run tools/answers.py compare before/ --only matcher

`record` keeps the lines beside the answers, so `compare` asks today's code about the very same
ones. It exits 1 on a new allow or a new crash. To record another release, run this file with
that release's interpreter. No command line is ever run.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from answers_parts.changes import Recording, changes_between, report
from answers_parts.consumers import CONSUMERS, Desk
from answers_parts.corpus import Sample, samples

_LINES = "lines.json"


def ask(consumer: str, lines: list[Sample]) -> Recording:
    with tempfile.TemporaryDirectory(prefix="claudenext-answers-") as home:
        desk = Desk(Path(home).resolve())
        if consumer == "monitor":
            desk.check_out_a_branch()
        return {line.command: desk.ask(CONSUMERS[consumer], line) for line in lines}


def record(options: argparse.Namespace) -> int:
    lines = samples(options.transcripts, options.leave_out)
    options.folder.mkdir(parents=True, exist_ok=True)
    (options.folder / _LINES).write_text(json.dumps([asdict(line) for line in lines]))
    for consumer in options.only:
        (options.folder / f"{consumer}.json").write_text(json.dumps(ask(consumer, lines)))
        print(f"{consumer}: recorded {len(lines)} lines")
    return 0


def compare(options: argparse.Namespace) -> int:
    stored = json.loads((options.folder / _LINES).read_text())
    lines = [Sample(**line) for line in stored if options.containing in line["command"]]
    alarms = 0
    for consumer in options.only:
        before = json.loads((options.folder / f"{consumer}.json").read_text())
        changes = changes_between(before, ask(consumer, lines))
        changed = len({change.command for change in changes})
        print(f"{consumer}: {changed} of {len(lines)} lines have another answer")
        for text in report(changes, options.examples, options.width):
            print(text)
        alarms += sum(1 for change in changes if change.alarm)
    return 1 if alarms else 0


def main(arguments: list[str]) -> int:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("folder", type=Path, help="where the recording is kept")
    common.add_argument("--only", nargs="+", choices=CONSUMERS, default=list(CONSUMERS))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    recording = commands.add_parser("record", parents=[common])
    recording.add_argument("--transcripts", type=Path, help="a folder of Claude Code transcripts")
    recording.add_argument("--leave-out", nargs="+", default=[], help="folders in it to pass over")
    recording.set_defaults(run=record)
    comparing = commands.add_parser("compare", parents=[common])
    comparing.add_argument("--containing", default="", help="only the lines with this text")
    comparing.add_argument("--examples", type=int, default=5, help="lines shown for each group")
    comparing.add_argument("--width", type=int, default=200, help="characters shown of a line")
    comparing.set_defaults(run=compare)
    options = parser.parse_args(arguments)
    return options.run(options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
