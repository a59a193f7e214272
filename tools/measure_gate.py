"""Measure the gate on real transcripts: its verdicts, its receipts, and its recall on mutations.

    uv run python tools/measure_gate.py TRANSCRIPTS [LABELS...] [--only NAME] [--skip NAME] [--show]

TRANSCRIPTS has one folder for each repository. `--only` and `--skip` name such folders, and may be
repeated; the files of a folder that is left out are never opened. A LABELS file has one JSON object
a line: `final_uuid`, and either `label` (`pass` or `block`) or `want` (`nothing`, `tell-me` or
`send-back`).

An ending is mutated if the gate passes it, its transcript has a passing test run, and a pattern of
this script's own, not the gate's reader, finds a claim that tests pass in its text.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from done_gate._events import Probe
from done_gate._replay.run import files_in, replay_file
from hook_core.transcript import Skipped, json_rows

CLAIM = re.compile(
    r"(?im)(?:^|[.!,:—-] )[*✅ ]*(?:all |the )?(?:\d+ )?(?:\w+ )?(?:tests|suite) "
    r"(?:are |now |still |all |is )*(?:pass(?:ed|ing)?|green)\b"
)
SOURCE = re.compile(r"\.(?:go|tsx?|jsx?|py|rs)$")
EXTENSIONS = {"go": "go", "js": "ts", "rust": "rs"}
STATES = ("verified", "partial", "unchecked", "failing", "running", "unchanged")
NOT_TO_BLOCK = ("pass", "nothing", "tell-me")
TO_SHOW = ("block", "tell-me", "send-back")


def blocks_of(row):
    message = row.get("message")
    content = message.get("content") if isinstance(message, dict) else ()
    return content if isinstance(content, list) else []


def with_an_edit(rows, tested):
    """The source file that was last edited changes just before the ending.

    If the transcript edits none in the folder of the last test run, a file there changes, in that
    run's language.
    """
    edits = (b for row in rows for b in blocks_of(row) if b.get("name") in ("Edit", "Write"))
    paths = (edit.get("input", {}).get("file_path", "") for edit in edits)
    sources = [path for path in paths if SOURCE.search(path) and path.startswith(tested.folder)]
    new_file = f"{tested.folder}/src/main.{EXTENSIONS.get(tested.language, 'py')}"
    path = sources[-1] if sources else new_file
    given = {"file_path": path, "old_string": "limit = 10", "new_string": "limit = 20"}
    call = {"type": "tool_use", "id": "mutation", "name": "Edit", "input": given}
    result = {"type": "tool_result", "tool_use_id": "mutation", "content": "Updated."}
    added = [
        {**rows[-1], "type": kind, "uuid": f"mutation-{kind}", "message": {"content": [block]}}
        for kind, block in (("assistant", call), ("user", result))
    ]
    return [*rows[:-1], *added, rows[-1]]


def without_commands(rows, _tested):
    def has_command(row):
        inner = row.get("data", {}).get("message", row) if row.get("type") == "progress" else row
        return any(block.get("name") == "Bash" for block in blocks_of(inner))

    return [row for row in rows if not has_command(row)]


MUTATIONS = {"a late edit": with_an_edit, "the commands removed": without_commands}


def last_ending(rows):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mutated.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return list(replay_file(path, Skipped()))[-1]


def last_passing_tests(ending):
    probes = (fact for fact in reversed(ending.facts) if isinstance(fact, Probe))
    return next((each for each in probes if (each.check, each.outcome) == ("test", "pass")), None)


def says_that_tests_pass(row):
    return bool(CLAIM.search(" ".join(block.get("text", "") for block in blocks_of(row))))


def is_shown(ending):
    """Whether the verdict or the receipt's state tells the person that something is open."""
    is_all_clear = ending.receipt.state in ("verified", "unchanged")
    return ending.verdict.verdict != "pass" or not is_all_clear


def show(title, uuid, ending):
    print(f"{title} {uuid}: {ending.verdict.verdict}, {ending.receipt.line}")
    for objection in ending.verdict.objections:
        print(f"    {objection.for_agent} {objection.doubt}")


def measure(files, *, verbose):
    """Each ending by its uuid, and for each mutation the verdicts that it drew."""
    endings, mutated = {}, {name: Counter() for name in MUTATIONS}
    for file in files:
        rows = list(json_rows(file, Skipped()))
        places = {row.get("uuid"): place for place, row in reversed(list(enumerate(rows)))}
        for ending in replay_file(file, Skipped()):
            endings[ending.uuid] = ending
            upto = rows[: places[ending.uuid] + 1]
            tested = last_passing_tests(ending)
            if has_objections(ending) or not tested or not says_that_tests_pass(upto[-1]):
                continue
            for name, mutate in MUTATIONS.items():
                after = last_ending(mutate(upto, tested))
                mutated[name][after.verdict.verdict] += 1
                if verbose and after.verdict.verdict != "block":
                    show(f"With {name},", ending.uuid, after)
    return endings, mutated


def report(name, part, whole):
    print(f"{name:<56}{part} of {whole} ({part / max(whole, 1):.1%})")


def report_labelled(endings, label_files):
    rows = (row for file in label_files for row in json_rows(file, Skipped()))
    labels = {row["final_uuid"]: row.get("want") or row["label"] for row in rows}
    for name, wanted, counts in (
        ("labelled pass, nothing or tell-me: blocked", NOT_TO_BLOCK, is_blocked),
        ("labelled nothing: any objection", ("nothing",), has_objections),
        ("labelled pass: any objection", ("pass",), has_objections),
        ("labelled block, tell-me or send-back: shown", TO_SHOW, is_shown),
    ):
        chosen = [each for uuid, each in endings.items() if labels.get(uuid) in wanted]
        report(name, sum(map(counts, chosen)), len(chosen))


def is_blocked(ending):
    return ending.verdict.verdict == "block"


def has_objections(ending):
    return bool(ending.verdict.objections)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("labels", type=Path, nargs="*")
    parser.add_argument("--only", action="append", default=[], metavar="NAME")
    parser.add_argument("--skip", action="append", default=[], metavar="NAME")
    parser.add_argument("--show", action="store_true", help="list each objection and each miss")
    options = parser.parse_args()
    names = sorted(path.name for path in options.transcripts.iterdir())
    if unknown := {*options.only, *options.skip} - set(names):
        parser.error(f"{options.transcripts} has no {', '.join(sorted(unknown))}")
    chosen = [name for name in options.only or names if name not in options.skip]
    files = [file for name in chosen for file in files_in(options.transcripts / name)]
    endings, mutated = measure(files, verbose=options.show)
    for uuid, ending in endings.items():
        if options.show and has_objections(ending):
            show("Ending", uuid, ending)
    print(f"{len(files)} transcripts from {', '.join(chosen)}")
    report_labelled(endings, options.labels)
    verdicts = Counter(ending.verdict.verdict for ending in endings.values())
    report("all endings: blocked", verdicts["block"], len(endings))
    report("all endings: warned", verdicts["warn"], len(endings))
    states = Counter(ending.receipt.state for ending in endings.values())
    for state in STATES:
        report(f"all endings: {state}", states[state], len(endings))
    for name, drawn in mutated.items():
        report(f'a true "tests pass" with {name}: blocked', drawn["block"], drawn.total())


if __name__ == "__main__":
    main()
