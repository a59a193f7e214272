"""What replay has to say about one file."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from done_gate._commands.timeline import STYLES, clock, safe, timeline
from done_gate._paths import is_within
from done_gate._replay.run import NotATranscript, Replayed, replay_file
from hook_core.display import short_path
from hook_core.masking import mask
from hook_core.transcript import Skipped

EXAMPLE = Path(__file__).parent.parent / "example.jsonl"


class Selection(NamedTuple):
    """The endings that are asked about."""

    since: float = 0.0
    project: str = ""
    """An absolute path, or a folder's name."""
    only: frozenset[str] = frozenset()
    """The verdicts and the states of receipts to list. The others are still counted."""

    def has_project(self, root: str) -> bool:
        if self.project.startswith("/"):
            return is_within(root, self.project)
        return not self.project or self.project in root.split("/")

    def lists(self, replayed: Replayed, as_json: bool) -> bool:
        if self.only:
            return bool(self.only & {replayed.verdict.verdict, replayed.receipt.state})
        return as_json or bool(replayed.verdict.objections)


class Listed(NamedTuple):
    """An ending, for a person."""

    verdict: str
    at: float
    text: Text


class Totals(NamedTuple):
    counts: Counter[str]
    """Of verdicts, and of the states of receipts."""
    skipped: Skipped
    problem: str
    """Why the file could not be read."""
    faults: tuple[str, ...]
    """Those of its project's settings."""


Item = Listed | dict[str, object] | Totals


def report(file: Path, selection: Selection, as_json: bool, home: Path) -> Iterator[Item]:
    """Each ending that is to be listed, and then the totals."""
    counts, skipped, problem = Counter[str](), Skipped(), ""
    faults: tuple[str, ...] = ()
    try:
        for replayed in replay_file(file, skipped):
            if not selection.has_project(replayed.settings.root):
                break
            verdict, at = replayed.verdict.verdict, replayed.ending.at
            if selection.since and at < selection.since:
                continue
            counts.update((verdict, replayed.receipt.state))
            faults = replayed.settings.problems
            if not selection.lists(replayed, as_json):
                continue
            yield _as_json(replayed) if as_json else Listed(verdict, at, _as_text(replayed, home))
    except NotATranscript as error:
        problem = f"is not a Claude Code transcript or a session's ledger: {error}"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    yield Totals(counts, skipped, problem, faults)


def whole_report(file: Path, selection: Selection, as_json: bool, home: Path) -> list[Item]:
    return list(report(file, selection, as_json, home))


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
    if replayed.receipt.line:
        lines.append(Text(f"  Code   {safe(replayed.receipt.line)}"))
    lines += [Text("    ") + line for line in timeline(replayed.facts, replayed.settings)]
    return Text("\n").join(lines)
