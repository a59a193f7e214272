"""Whose change it is. The user and other sessions write to the same folder."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from done_gate._changes.edits import EDIT_TOOLS
from done_gate._events import Change
from done_gate._paths import is_within
from done_gate._probes.effects import git_words
from done_gate._probes.line import Step, only_looks, read_line
from done_gate._settings import Named
from hook_core.environment import Environment
from hook_core.ledger import Row, Session, sessions

_BRINGS_COMMITS = frozenset("pull merge rebase cherry-pick switch checkout reset am".split())
_MOST_LINES = 150


class Writer(NamedTuple):
    """A call that could write."""

    paths: tuple[str, ...] = ()
    """Empty when it could write anywhere."""
    start: float = 0.0
    end: float = float("inf")
    merges: bool = False
    tries: bool = False
    """It runs a program, and so counts as trying out the code that was there before it."""


def step_writers(steps: Sequence[Step]) -> Iterator[Writer]:
    for step in steps:
        if not step.may_write:
            continue
        paths = tuple(path for effect in step.effects for path in effect.paths)
        verb = git_words(step.argv)[0] if step.argv[:1] == ("git",) else ""
        if verb in ("checkout", "switch") and step.argv[-2] in ("-b", "-c"):
            continue
        if verb in _BRINGS_COMMITS:
            yield Writer(merges=True)
        if paths:
            yield Writer(paths)
        unnamed = not paths or step.opaque or any(set(path) & set("*?$~{[") for path in paths)
        if unnamed and verb not in _BRINGS_COMMITS:
            yield Writer(tries=step.runs)


def writers_in(rows: Sequence[Row], named: Named, known: Iterable[str] = ()) -> list[Writer]:
    """From hook-core's rows. The calls in `known` are accounted for elsewhere."""
    calls = {str(row.get("id")): row for row in rows if row["kind"] == "call"}
    results = {str(row.get("id")): row for row in rows if row["kind"] == "result"}
    ends = {
        str(row.get("id")).partition("/")[0]: row["at"] for row in rows if row["kind"] != "call"
    }
    writers: list[Writer] = []
    lines = 0
    for key in reversed([key for key in results | calls if key not in known]):
        row = calls.get(key) or results[key]
        tool, subject = str(row.get("tool")), str(row.get("subject", ""))
        found: Iterable[Writer] = ()
        if row.get("outcome") == "deny" and key not in results:
            continue
        if tool in EDIT_TOOLS:
            found = [Writer((subject,) if subject else ())]
        elif tool == "Bash" and subject and lines < _MOST_LINES:
            if not only_looks(subject):
                lines += 1
                found = step_writers(read_line(subject, str(row.get("cwd", "")), named))
        elif tool in ("Bash", "PowerShell") or tool.startswith("mcp__"):
            found = [Writer()]
        start, end = row["at"] if key in calls else 0.0, ends.get(key, float("inf"))
        writers += [writer._replace(start=start, end=end) for writer in found]
    return writers


def other_sessions(env: Environment, own: Session, since: float) -> tuple[list[Writer], set[str]]:
    """What other sessions could have written since then, and the contents that they claim."""
    writers, claimed = [], set()
    for other in sessions(env):
        if other.last_active() < since - 3600:
            break
        if other != own:
            rows = _recent(other)
            running = {str(r.get("id")) for r in rows if r["kind"] == "result" and r["at"] < since}
            writers += writers_in([r for r in rows if r["kind"] != "change"], (), running)
            claimed |= {
                f"{row.get('path')} {row.get('after')}"
                for row in rows
                if row["kind"] == "change" and row["at"] >= since and row.get("by") == "edit"
            }
    return writers, claimed


def _recent(session: Session) -> list[Row]:
    try:
        offset = max(0, session.ledger.stat().st_size - 200_000)
    except OSError:
        return []
    return session.rows_since(offset, "call", "result", "change")[0]


def names(writer: Writer, path: str) -> bool:
    return any(is_within(path, p) or os.path.realpath(p) == path for p in writer.paths)


def attribute(
    change: Change, ours: list[Writer], theirs: list[Writer], claimed: set[str], since: float
) -> Change | None:
    """The change, with its time and how sure it is to be ours. None when it is not."""
    try:
        written = max(since, os.lstat(change.path).st_ctime)
    except OSError:
        written = since
    if any(names(writer, change.path) for writer in ours):
        return change._replace(at=written)
    anywhere = [writer for writer in ours if not writer.paths]
    if not anywhere or any(names(writer, change.path) for writer in theirs):
        return None
    during = [writer for writer in anywhere if writer.start <= written <= writer.end]
    rivals = [w for w in theirs if not w.paths and w.start <= written <= w.end < float("inf")]
    if not during and (rivals or f"{change.path} {change.after}" in claimed):
        return None
    # A script's own edits come after it: running it does not try them out.
    at = max([written, *(w.end + 0.001 for w in during if w.tries and w.end < float("inf"))])
    if any(writer.merges for writer in during or anywhere):
        return change._replace(at=at, by="git")
    return change._replace(at=at, by="guess" if rivals else "edit")
