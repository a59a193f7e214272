"""Finding transcripts and ledgers, and putting each of their endings through the gate."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from done_gate._claims.admissions import admissions_in
from done_gate._events import Ending, Fact, Judged
from done_gate._gate.evidence import Evidence
from done_gate._gate.verdict import Verdict, judge
from done_gate._replay.rows import Tally, json_rows
from done_gate._replay.transcript import Transcript
from done_gate._rows import ending_of, fact_of, in_order, with_denials
from done_gate._settings import Settings, load_settings


class NotATranscript(Exception):
    pass


class Replayed(NamedTuple):
    path: Path
    uuid: str | None
    ending: Ending
    verdict: Verdict
    facts: Sequence[Fact]
    """The session so far. It grows once the next ending is asked for."""
    settings: Settings


def files_in(path: Path) -> list[Path]:
    """A subagent's file is read with its session's, not by itself."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*.jsonl") if file.is_file())
    return sorted(file for file in found if "subagents" not in file.relative_to(path).parts)


def replay_file(path: Path, tally: Tally) -> Iterator[Replayed]:
    """Raises `NotATranscript` and `OSError`."""
    before = (tally.torn, tally.unknown)
    rows = json_rows(path, tally)
    first = list(itertools.islice(rows, 1))
    if first and _is_ledger_row(first[0]):
        yield from _ledger(path, itertools.chain(first, rows), tally)
        return
    transcript = Transcript(path, tally)
    evidence = Evidence((), transcript.settings)
    for uuid, ending, message in transcript.turns(itertools.chain(first, rows)):
        evidence = evidence.caught_up(transcript.facts, transcript.settings)
        verdict = judge(evidence, ending)
        # Admissions are slow to look for, and can only take objections away.
        if verdict.objections and (admits := admissions_in(message)):
            ending = ending._replace(admits=admits)
            verdict = judge(evidence, ending)
        yield Replayed(path, uuid, ending, verdict, transcript.facts, transcript.settings)
        transcript.facts.append(Judged(ending.at, verdict.verdict, ending.prompt_id))
    # A session that was closed before its first prompt leaves only bookkeeping.
    if not transcript.recognised and (not first or before != (tally.torn, tally.unknown)):
        tally.torn, tally.unknown = before
        raise NotATranscript("it is empty" if not path.stat().st_size else _WHAT_IT_LACKS)


_WHAT_IT_LACKS = "no line of it is a message in Claude Code's JSON Lines format, in UTF-8"


def _is_ledger_row(row: dict[str, Any]) -> bool:
    return "v" in row and isinstance(row.get("kind"), str) and type(row.get("at")) in (int, float)


def _ledger(path: Path, lines: Iterable[dict[str, Any]], tally: Tally) -> Iterator[Replayed]:
    rows = []
    for row in lines:
        if _is_ledger_row(row):
            rows.append(row)
        else:
            tally.unknown += 1
    project = next((row["project"] for row in rows if isinstance(row.get("project"), str)), "")
    settings = load_settings(Path(project)) if project else Settings()
    facts: list[Fact] = []
    evidence = Evidence(facts, settings)
    for entry in in_order(with_denials(rows)):
        if entry["kind"] == "verdict":
            ending = ending_of(entry)
            verdict = judge(evidence := evidence.caught_up(facts, settings), ending)
            yield Replayed(path, None, ending, verdict, facts, settings)
            facts.append(Judged(ending.at, verdict.verdict, ending.prompt_id))
        else:
            facts.append(fact_of(entry))
