"""What a session was asked and what it did, for someone who comes back to it."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hook_core.display import age, counted
from hook_core.ledger import Row, Session
from hook_core.overview._fold import SessionFold
from hook_core.overview._follow import Follower
from hook_core.overview._outdated import Lookout
from hook_core.overview._summary import Summary, Tone, receipt_tone
from hook_core.overview._words import call_words, in_project, pull_words
from hook_core.records import Attempt, Record
from hook_core.records.core import ResultRow, SeenRow, SessionRow, TurnRow
from hook_core.records.gate import ChangedFile, ChangeRow, PromptRow, ShippedRow, VerdictRow

_MOST_NAMED = 4
_MOST_UNCOUNTED = 2
_ENDS_A_NEED = (TurnRow, PromptRow, SeenRow, SessionRow)


class ReportLine(NamedTuple):
    label: str
    text: str
    """Other people's words: pass it through `display.one_line`."""
    tone: Tone | None = None


@dataclass(frozen=True, slots=True)
class Report:
    summary: Summary
    asked: str
    """The start of the person's first prompt."""
    last_asked: str
    """The start of their latest, if there were several."""
    files: tuple[ChangedFile, ...]
    """Their paths are from the project's folder, where they are inside it."""
    commits: tuple[str, ...]
    denied: tuple[str, ...]
    """Each call that a rule, a check or the person refused, as its tool and subject."""
    sent_back: tuple[str, ...]
    """Why the gate blocked, each time that it did."""
    waited: float
    """The seconds for which it has needed the person, in all."""
    was_used: bool
    """False for a session that was opened and given nothing to do."""

    def lines(self, *, in_full: bool = False) -> list[ReportLine]:
        """What every view shows of it, a fact a line. Facts that do not apply are left out.

        Without `in_full`, only the first few files, commits and denials are named.
        """
        return [line for line in self._every_line(None if in_full else _MOST_NAMED) if line.text]

    def _every_line(self, most: int | None) -> Iterator[ReportLine]:
        summary, receipt = self.summary, self.summary.receipt
        if summary.needs and self._need_says_more():
            yield ReportLine(summary.needs.caption, summary.need_detail, summary.tone)
        if self.asked != summary.title:
            yield ReportLine("asked", self.asked)
        yield ReportLine("you said", self.last_asked)
        yield ReportLine("now", summary.activity, "busy")
        if summary.last_words != summary.need_detail:
            yield ReportLine("ended", summary.last_words)
        if summary.offer not in summary.last_words:
            yield ReportLine("offers", summary.offer)
        if receipt:
            yield ReportLine("receipt", receipt.line, receipt_tone(receipt))
        files = [file_words(file) for file in self.files]
        yield ReportLine("files", _some(files, ", ", most, _line_totals(self.files)))
        yield ReportLine("commits", _some(self.commits, "; ", most))
        for pull in summary.pull_requests:
            where = pull.url or f"{pull.repo} {pull.branch}"
            yield ReportLine("github", f"{pull_words(pull)}  {where}", pull.tone)
        others = [call for call in self.denied if call != summary.need_detail]
        yield ReportLine("denied", _some(others, "; ", most))
        if self.sent_back:
            times = counted(len(self.sent_back), "time")
            yield ReportLine("sent back", f"{times}: {self.sent_back[-1]}")
        if self.waited >= 60:
            yield ReportLine("waited", f"{age(self.waited)} for you")

    def _need_says_more(self) -> bool:
        receipt = self.summary.receipt
        return receipt is None or receipt.line != self.summary.need_detail


def file_words(file: ChangedFile) -> str:
    """As in `cart.py +3 -1`."""
    if file.added is None or file.removed is None:
        return file.path
    return f"{file.path} +{file.added} -{file.removed}"


def _line_totals(files: Sequence[ChangedFile]) -> str:
    """Empty unless every file's lines were counted."""
    if any(file.added is None or file.removed is None for file in files):
        return ""
    added = sum(file.added or 0 for file in files)
    removed = sum(file.removed or 0 for file in files)
    return f", +{added} -{removed}"


def _some(names: Sequence[str], separator: str, most: int | None, totals: str = "") -> str:
    """A long list begins with its count, since a view may cut the line's end."""
    shown = names[:most]
    text = separator.join(shown)
    if rest := len(names) - len(shown):
        text += f" and {rest:,} more"
    return f"{len(names):,} in all{totals}: {text}" if len(names) > _MOST_UNCOUNTED else text


def read_report(session: Session) -> Report:
    """Reads the session's whole ledger."""
    return _Reporter(session).report()


def read_reports(sessions: Iterable[Session]) -> Iterator[Report]:
    """Sessions that ended on the same code share one look at it."""
    lookout = Lookout()
    return (_Reporter(session, lookout).report() for session in sessions)


class _Reporter(Follower):
    def _new_fold(self) -> SessionFold:
        self._account = _Account()
        return self._account

    def report(self) -> Report:
        return self._account.report(self.read(), time.time())


class _Account(SessionFold):
    """The summary's fold, which also keeps the past."""

    def __init__(self) -> None:
        super().__init__()
        self._prompts: list[str] = []
        self._files: dict[str, ChangedFile] = {}
        self._followed: set[str] = set()
        """The files whose changes the gate has recorded."""
        self._commits: list[str] = []
        self._quiet_commits: list[str] = []
        """Those that git did not announce, as with `-q`, and that only their command tells of."""
        self._sent_back_for: list[str] = []
        self._troubled: dict[Attempt, None] = {}
        """The attempts that were asked about or refused."""
        self._waits: list[tuple[float, float]] = []
        self._was_used = False

    def take_record(self, record: Record, row: Row) -> Attempt | None:
        before = self.cause() if isinstance(record, _ENDS_A_NEED) else None
        attempt = super().take_record(record, row)
        if before and before != self.cause():
            self._waits.append((before.since, record.at))
        if attempt:
            self._take_attempt(attempt, record)
        elif not isinstance(record, SessionRow | SeenRow):
            self._take_event(record)
        return attempt

    def _take_attempt(self, attempt: Attempt, record: Record) -> None:
        self._was_used = True
        if not isinstance(record, ResultRow):
            if attempt.ask or attempt.is_denied:
                self._troubled[attempt] = None
        elif self._is_an_edit(attempt, record):
            self._edited(attempt.subject, record)

    def _take_event(self, record: Record) -> None:
        self._was_used = True
        match record:
            case TurnRow(state="start") if record.excerpt:
                self._prompts.append(record.excerpt)
            case ShippedRow(action="commit", outcome="pass") if record.attempt or not record.by:
                if record.detail:
                    self._commits.append(record.detail)
                else:
                    self._quiet_commits.append(record.command)
            case ChangeRow():
                self._followed.add(in_project(record.path, self.project))
            case VerdictRow():
                self._judged(record)

    def report(self, summary: Summary, now: float) -> Report:
        waits = self._waits + [span for each in self._troubled if (span := _time_asked(each))]
        if summary.needs:
            waits.append((summary.need_since, now))
        denied = (each for each in self._troubled if each.is_denied)
        calls = (call_words(each.first.tool, each.subject, self.project) for each in denied)
        asked = self._prompts[0] if self._prompts else ""
        latest = self._prompts[-1] if self._prompts else ""
        return Report(
            summary=summary,
            asked=asked,
            last_asked="" if latest == asked else latest,
            files=tuple(self._files.values()),
            commits=tuple(dict.fromkeys(self._commits + self._quiet_commits)),
            denied=tuple(dict.fromkeys(calls)),
            sent_back=tuple(self._sent_back_for),
            waited=_covered(waits),
            was_used=self._was_used,
        )

    def _edited(self, path: str, result: ResultRow) -> None:
        """Until the gate has compared the files, the edits' own counts are added up."""
        path = in_project(path, self.project)
        known = self._files.get(path, ChangedFile(path, 0, 0))
        added, removed = _sum(known.added, result.added), _sum(known.removed, result.removed)
        self._files[path] = ChangedFile(path, added, removed)

    def _judged(self, verdict: VerdictRow) -> None:
        if verdict.verdict == "block":
            self._sent_back_for.append(verdict.summary)
        if verdict.commits:
            self._commits = [f"{commit.sha[:7]} {commit.subject}" for commit in verdict.commits]
        if verdict.receipt is None:  # A gate that writes no receipt lists no files.
            return
        compared = [replace(f, path=in_project(f.path, self.project)) for f in verdict.files]
        # The gate follows code alone, so the edits of documents keep their own counts.
        others = [file for file in self._files.values() if file.path not in self._followed]
        self._files = {file.path: file for file in others} | {f.path: f for f in compared}


def _sum(first: int | None, second: int | None) -> int | None:
    return None if first is None or second is None else first + second


def _time_asked(attempt: Attempt) -> tuple[float, float] | None:
    """From its prompt to the answer, where the rows show when that came."""
    ask, answer, result = attempt.ask, attempt.answer, attempt.result
    if ask and answer and answer.decision in ("allow", "deny"):
        return ask.at, answer.at
    if ask and result:
        return ask.at, result.at - (result.ms or 0) / 1000
    return None


def _covered(spans: list[tuple[float, float]]) -> float:
    """The time within any of the spans. Where they overlap it counts once."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total
