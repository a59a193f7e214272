"""What replay has to say about one file."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from done_gate._commands.timeline import STYLES, clock, safe, timeline
from done_gate._replay.run import NotATranscript, Replayed, replay_file
from hook_core.display import short_path
from hook_core.masking import mask
from hook_core.transcript import Skipped

EXAMPLE = Path(__file__).parent.parent / "example.jsonl"


class Totals(NamedTuple):
    verdicts: Counter[str]
    tally: Skipped
    problem: str
    """Why the file could not be read."""
    faults: tuple[str, ...]
    """Those of its project's settings."""


Item = Text | dict[str, object] | Totals


def report(file: Path, as_json: bool, home: Path) -> Iterator[Item]:
    """Each ending as JSON, or each flagged one as text, and then the totals."""
    verdicts, tally, problem = Counter[str](), Skipped(), ""
    faults: tuple[str, ...] = ()
    try:
        for replayed in replay_file(file, tally):
            verdicts[replayed.verdict.verdict] += 1
            faults = replayed.settings.problems
            if as_json:
                yield _as_json(replayed)
            elif replayed.verdict.objections:
                yield _as_text(replayed, home)
    except NotATranscript as error:
        problem = f"is not a Claude Code transcript or a session's ledger: {error}"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    yield Totals(verdicts, tally, problem, faults)


def whole_report(file: Path, as_json: bool, home: Path) -> list[Item]:
    return list(report(file, as_json, home))


def _as_json(replayed: Replayed) -> dict[str, object]:
    objections = replayed.verdict.objections
    return {
        "transcript": os.fsencode(replayed.path).decode(errors="replace"),
        "final_uuid": replayed.uuid,
        "at": replayed.ending.at,
        "verdict": replayed.verdict.verdict,
        "claims": list(dict.fromkeys(claim.about for claim in replayed.ending.claims)),
        "receipt": {"state": replayed.receipt.state, "line": mask(replayed.receipt.line)},
        "objections": [{k: mask(v) for k, v in each._asdict().items()} for each in objections],
    }


def _as_text(replayed: Replayed, home: Path) -> Text:
    verdict = replayed.verdict
    where = "example" if replayed.path == EXAMPLE else short_path(replayed.path, home)
    lines = [
        Text.assemble(
            (f"{verdict.verdict.upper():<6}", f"bold {STYLES[verdict.verdict]}"),
            (f"{clock(replayed.ending.at, '%Y-%m-%d %H:%M')}  {safe(where)}", "dim"),
        )
    ]
    for objection in verdict.objections[:3]:
        lines.append(Text.assemble("  Claim  ", (safe(objection.claim), "bold")))
        lines.append(Text(f"  But    {safe(objection.fact)}"))
        if objection.command:
            lines.append(Text(f"  Run    {safe(objection.command)}"))
    lines += [Text("    ") + line for line in timeline(replayed.facts, replayed.settings)]
    return Text("\n").join([*lines, Text()])
