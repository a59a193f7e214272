"""Whose change it is. The user and other sessions write to the same folder."""

import math
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from done_gate._events import Change
from done_gate._paths import is_within
from done_gate._probes.line import Step, read_line
from done_gate._settings import Named
from hook_core.calls import FileEdit, ForeignShell, Mcp, Shell, input_for, read_call
from hook_core.environment import Environment
from hook_core.ledger import Session, sessions
from hook_core.records import Attempt, Record, pair, read_since
from hook_core.records.core import CallRow, ResultRow

_MOST_LINES = 150
_USUAL_BYTES, _MOST_BYTES = 30_000, 200_000
"""How much of the end of another session's ledger is read."""
_IDLE_SECONDS = 3600
_UNKNOWN_IN_A_PATH = frozenset("*?$~{[")


class Writer(NamedTuple):
    """A call, or a step of one, that could write."""

    paths: tuple[str, ...] = ()
    """Empty when it could write anywhere."""
    kind: Literal["edit", "git", "check", "formatter"] = "edit"
    call: str = ""
    step: int = -1
    start: float = 0.0
    end: float = math.inf

    def names(self, path: str) -> bool:
        if any(is_within(path, own) for own in self.paths):
            return True
        return any(os.path.realpath(own) == os.path.realpath(path) for own in self.paths)

    def was_running(self, at: float) -> bool:
        return self.start <= at <= self.end


class Others(NamedTuple):
    """What other sessions did since the last fingerprint."""

    writers: Sequence[Writer] = ()
    contents: Collection[tuple[str, str]] = ()
    """The paths and digests that their ledgers claim."""


def step_writers(steps: Sequence[Step], call: str) -> Iterator[Writer]:
    for index, step in enumerate(steps):
        yield from (writer._replace(call=call, step=index) for writer in _writers_of(step))


def _writers_of(step: Step) -> Iterator[Writer]:
    if step.checks or step.formats:
        yield Writer(kind="check" if step.checks else "formatter")
    if not step.may_write:
        return
    paths = tuple(path for effect in step.effects for path in effect.paths)
    if paths:
        yield Writer(paths)
    if step.brings_commits:
        yield Writer(kind="git")
    elif not paths or step.opaque or any(_UNKNOWN_IN_A_PATH & set(path) for path in paths):
        yield Writer()


def writers_in(rows: Sequence[Record], named: Named, known: Collection[str] = ()) -> list[Writer]:
    """From hook-core's rows, oldest first. The calls in `known` are accounted for elsewhere."""
    attempts = [each for each in pair(rows) if each.id not in known and not _was_denied(each)]
    writers: list[Writer] = []
    for age, attempt in enumerate(reversed(attempts)):
        start = attempt.call.at if attempt.call else 0.0
        end = attempt.result.at if attempt.result else math.inf
        found = _writers_of_call(attempt, named, may_parse=age < _MOST_LINES)
        writers[:0] = [each._replace(call=attempt.id, start=start, end=end) for each in found]
    return writers


def _was_denied(attempt: Attempt) -> bool:
    return attempt.result is None and attempt.call is not None and attempt.call.outcome == "deny"


def _writers_of_call(attempt: Attempt, named: Named, *, may_parse: bool) -> list[Writer]:
    tool, subject = attempt.first.tool, attempt.subject
    match read_call(tool, input_for(tool, subject)):
        case FileEdit():
            return [Writer((os.path.normpath(subject),) if subject else ())]
        case Shell() if subject and attempt.call and may_parse:
            return list(step_writers(read_line(subject, attempt.call.cwd, named), attempt.id))
        case Shell() | ForeignShell() | Mcp():
            return [Writer()]
    return []


def other_sessions(env: Environment, own: Session, since: float) -> Others:
    writers, contents = [], set()
    for other in sessions(env):
        if other.last_active() < since - _IDLE_SECONDS:
            break
        if other == own:
            continue
        rows = _recent(other, since)
        over = {row.id for row in rows if isinstance(row, ResultRow) and row.at < since}
        writers += [each for each in writers_in(rows, (), over) if each.kind in ("edit", "git")]
        changes = (row for row in rows if isinstance(row, Change) and row.at >= since)
        contents |= {(row.path, row.after) for row in changes if row.by == "edit"}
    return Others(writers, contents)


def _recent(session: Session, since: float) -> list[Record]:
    """The rows since then, and enough earlier ones to hold a call that was still running."""
    rows = _last_rows(session, _USUAL_BYTES)
    is_half_earlier = bool(rows) and rows[len(rows) // 2].at < since
    return rows if is_half_earlier else _last_rows(session, _MOST_BYTES)


def _last_rows(session: Session, size: int) -> list[Record]:
    try:
        offset = max(0, session.ledger.stat().st_size - size)
    except OSError:
        return []
    return read_since(session, offset, CallRow, ResultRow, Change)[0]


class Authored(NamedTuple):
    change: Change
    writers: Sequence[Writer] = ()
    """Those of the session's that may have made it, oldest first."""


def attribute(change: Change, ours: Sequence[Writer], others: Others) -> Authored:
    """Says how sure a change is to be this session's, and which of its calls made it."""
    written = _written(change.path)
    naming = [each for each in ours if each.names(change.path)]
    anywhere = [each for each in ours if not each.paths]
    if naming:
        since = [each for each in anywhere if each.kind == "edit" and each.call != naming[-1].call]
        scripts = [each for each in since if each.was_running(written) and each.start > 0]
        writers = scripts if scripts and scripts[-1].start > naming[-1].end else naming
        return Authored(replace(change, call=writers[-1].call), writers)
    during = [each for each in anywhere if each.was_running(written)]
    rivals = [each for each in others.writers if not each.paths and each.end < math.inf]
    has_rival = any(each.was_running(written) for each in rivals)
    is_claimed = has_rival or (change.path, change.after) in others.contents
    is_theirs = any(each.names(change.path) for each in others.writers)
    # A check or a formatter is followed by a fingerprint, so it wrote only while it ran.
    candidates = during or [each for each in anywhere if each.kind in ("edit", "git")]
    if not candidates or is_theirs or (is_claimed and not during):
        return Authored(replace(change, by="other"))
    return _by_the_likeliest(change, candidates, is_sure=not has_rival)


def _by_the_likeliest(change: Change, candidates: list[Writer], *, is_sure: bool) -> Authored:
    kinds = {each.kind for each in candidates}
    kind = next(each for each in ("git", "edit", "formatter", "check") if each in kinds)
    writers = [each for each in candidates if each.kind == kind]
    change = replace(change, call=writers[-1].call)
    match kind:
        case "git":
            change = replace(change, by="git")
        case "edit":
            change = replace(change, by="edit" if is_sure else "guess")
        case "formatter":
            change = replace(change, by="tool", cosmetic=True)
        case "check":
            change = replace(change, by="tool")
    return Authored(change, writers)


def _written(path: str) -> float:
    """When the file last changed. For one that is gone, when its folder did."""
    for each in (path, os.path.dirname(path)):
        try:
            return os.lstat(each).st_ctime
        except OSError:
            continue
    return 0.0
