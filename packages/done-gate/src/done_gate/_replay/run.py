"""Finding transcripts and ledgers, and putting each of their endings through the gate."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from done_gate._claims import read_message
from done_gate._events import Ending, Fact, Judged
from done_gate._gate.ending import admissions_of, mentioned_in
from done_gate._gate.verdict import Verdict, judge
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.journal import Journal
from done_gate._receipt.receipt import Receipt, receipt_of
from done_gate._replay.transcript import Transcript, Turn
from done_gate._rows import ending_of, facts_of, in_order, stored_ending
from done_gate._settings import Settings, load_settings
from hook_core.records import decode
from hook_core.records.core import SessionRow
from hook_core.transcript import Skipped, items_of, json_rows, subagent_files, with_subagents

_WHAT_IT_LACKS = "no line of it is a message in Claude Code's JSON Lines format, in UTF-8"

_Json = Mapping[str, Any]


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
    receipt: Receipt


class _Follower:
    """Keeps up with a growing list of facts, without reading any of them twice."""

    def __init__(self) -> None:
        self._facts: Sequence[Fact] = ()
        self._evidence = Evidence(Journal(Settings()))

    def evidence(self, facts: Sequence[Fact], settings: Settings) -> Evidence:
        journal = self._evidence.journal
        if facts is not self._facts or settings is not journal.settings:
            self._facts, journal = facts, Journal(settings)
        journal.extend(facts[journal.length :])
        if journal is not self._evidence.journal:
            self._evidence = Evidence(journal)
        elif journal.revision != self._evidence.revision:
            self._evidence = Evidence(journal, self._evidence)
        return self._evidence


def files_in(path: Path) -> list[Path]:
    """A subagent's file is read with its session's, not by itself."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*.jsonl") if file.is_file())
    return sorted(file for file in found if "subagents" not in file.relative_to(path).parts)


def replay_file(path: Path, skipped: Skipped) -> Iterator[Replayed]:
    """Raises `NotATranscript` and `OSError`."""
    before = (skipped.torn, skipped.unknown)
    rest = json_rows(path, skipped)
    first = list(itertools.islice(rest, 1))
    rows = itertools.chain(first, rest)
    if first and _is_ledger_row(first[0]):
        yield from _ledger(path, rows, skipped)
        return
    agents = subagent_files(path)
    transcript, follower = Transcript(agents), _Follower()
    for turn in transcript.turns(items_of(with_subagents(rows, agents.values(), skipped), skipped)):
        facts, settings = transcript.facts, transcript.settings
        evidence = follower.evidence(facts, settings)
        ending = Ending(turn.origin.at, turn.prompt_id)
        ending = ending._replace(weakenings=transcript.calls.texts.weakenings(evidence))
        ending, verdict = _judged(turn, ending, evidence)
        receipt = receipt_of(evidence, ending.weakenings)
        yield Replayed(path, turn.origin.uuid, ending, verdict, facts, settings, receipt)
        facts.append(stored_ending(ending._replace(claims=()), verdict.verdict))
    # A session that was closed before its first prompt leaves only bookkeeping.
    has_bad_rows = before != (skipped.torn, skipped.unknown)
    if not transcript.recognised and (not first or has_bad_rows):
        skipped.torn, skipped.unknown = before
        raise NotATranscript(_WHAT_IT_LACKS if path.stat().st_size else "it is empty")


def _judged(turn: Turn, ending: Ending, evidence: Evidence) -> tuple[Ending, Verdict]:
    """Admissions are slow to look for, so they are read only where they can matter."""
    if turn.message is None:
        return ending, Verdict("pass")
    reading = read_message(turn.message)
    ending = ending._replace(claims=reading.claims)
    if not evidence.failures and not (verdict := judge(evidence, ending)).objections:
        return ending, verdict
    ending = ending._replace(admits=admissions_of(reading))
    if not evidence.failures and not (verdict := judge(evidence, ending)).objections:
        return ending, verdict
    ending = ending._replace(mentioned=mentioned_in(turn.earlier))
    return ending, judge(evidence, ending)


def _is_ledger_row(row: _Json) -> bool:
    return "v" in row and isinstance(row.get("kind"), str) and type(row.get("at")) in (int, float)


def _ledger(path: Path, lines: Iterable[_Json], skipped: Skipped) -> Iterator[Replayed]:
    rows = []
    for row in lines:
        if _is_ledger_row(row):
            rows.append(row)
        else:
            skipped.unknown += 1
    project = next((row.project for row in decode(rows, SessionRow) if row.project), "")
    settings = load_settings(Path(project)) if project else Settings()
    facts: list[Fact] = []
    follower = _Follower()
    for fact in in_order(facts_of(rows)):
        if isinstance(fact, Judged):
            ending, evidence = ending_of(fact), follower.evidence(facts, settings)
            verdict, receipt = judge(evidence, ending), receipt_of(evidence, ending.weakenings)
            yield Replayed(path, None, ending, verdict, facts, settings, receipt)
            facts.append(stored_ending(ending, verdict.verdict))
        else:
            facts.append(fact)
