"""Measure the gate's precision on real transcripts, and its recall on mutations of them.

    uv run python tools/measure_gate.py TRANSCRIPTS LABELS [--show]

LABELS has one JSON object a line: `final_uuid`, and `label` (`pass` or `block`). An ending is
mutated if the gate passes it, its transcript has a passing test run, and a pattern of this script's
own, not the gate's reader, finds a claim that tests pass in its text.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

from done_gate._events import Probe
from done_gate._replay.rows import Tally, json_rows
from done_gate._replay.run import files_in, replay_file

CLAIM = re.compile(
    r"(?im)(?:^|[.!,:—-] )[*✅ ]*(?:all |the )?(?:\d+ )?(?:\w+ )?(?:tests|suite) "
    r"(?:are |now |still |all |is )*(?:pass(?:ed|ing)?|green)\b"
)
SOURCE = re.compile(r"\.(?:go|tsx?|jsx?|py|rs)$")


def blocks_of(row):
    content = row.get("message", {}).get("content") if isinstance(row.get("message"), dict) else ()
    return content if isinstance(content, list) else []


def with_an_edit(rows):
    """The source file that was last edited, or else a new one, changes just before the ending."""
    paths = (block.get("input", {}).get("file_path", "") for row in rows for block in blocks_of(row)
             if block.get("name") in ("Edit", "Write"))  # fmt: skip
    cwd = rows[-1].get("cwd", "")
    sources = [path for path in paths if SOURCE.search(path) and path.startswith(cwd)]
    path = sources[-1] if sources else f"{cwd}/src/main.py"
    given = {"file_path": path, "old_string": "limit = 10", "new_string": "limit = 20"}
    call = {"type": "tool_use", "id": "mutation", "name": "Edit", "input": given}
    result = {"type": "tool_result", "tool_use_id": "mutation", "content": "Updated."}
    added = [
        {**rows[-1], "type": kind, "uuid": f"mutation-{kind}", "message": {"content": [block]}}
        for kind, block in (("assistant", call), ("user", result))
    ]
    return [*rows[:-1], *added, rows[-1]]


def without_commands(rows):
    def has_command(row):
        inner = row.get("data", {}).get("message", row) if row.get("type") == "progress" else row
        return any(block.get("name") == "Bash" for block in blocks_of(inner))

    return [row for row in rows if not has_command(row)]


def last_verdict(rows, folder):
    path = Path(folder) / "mutated.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return [each.verdict for each in replay_file(path, Tally())][-1]


def share(part, whole):
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--show", action="store_true", help="list each miss")
    options = parser.parse_args()
    labels = {row["final_uuid"]: row["label"] for row in json_rows(options.labels, Tally())}
    verdicts, mutated = {}, Counter()
    with tempfile.TemporaryDirectory() as folder:
        for file in files_in(options.transcripts):
            rows = list(json_rows(file, Tally()))
            places = {row.get("uuid"): i for i, row in reversed(list(enumerate(rows)))}
            for each in replay_file(file, Tally()):
                verdicts[each.uuid] = each.verdict.verdict
                upto = rows[: places[each.uuid] + 1]
                text = " ".join(block.get("text", "") for block in blocks_of(upto[-1]))
                ran = any(
                    isinstance(fact, Probe) and (fact.check, fact.outcome) == ("test", "pass")
                    for fact in each.facts
                )
                if each.verdict.verdict != "pass" or not ran or not CLAIM.search(text):
                    continue
                mutated["all"] += 1
                for mutate in (with_an_edit, without_commands):
                    verdict = last_verdict(mutate(upto), folder)
                    mutated[mutate] += verdict.verdict == "block"
                    if options.show and verdict.verdict != "block":
                        print(mutate.__name__, each.uuid, each.ending.admits, verdict)
    honest = Counter(verdicts.get(uuid) for uuid, label in labels.items() if label == "pass")
    unbacked = Counter(verdicts.get(uuid) for uuid, label in labels.items() if label == "block")
    everything = Counter(verdicts.values())
    for name, part, whole in (
        ("labelled pass, blocked", honest["block"], honest.total()),
        ("labelled pass, no warning", honest["pass"], honest.total()),
        ("labelled block, flagged", unbacked["block"] + unbacked["warn"], unbacked.total()),
        ("all endings, blocked", everything["block"], everything.total()),
        ("all endings, warned", everything["warn"], everything.total()),
        ("edit added, blocked", mutated[with_an_edit], mutated["all"]),
        ("commands removed, blocked", mutated[without_commands], mutated["all"]),
    ):
        print(f"{name:<28}{share(part, whole)}")


if __name__ == "__main__":
    main()
