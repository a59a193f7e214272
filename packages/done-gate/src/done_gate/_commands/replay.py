"""`done-gate replay`: which files, the progress, the summary and the exit status."""

import bisect
import contextlib
import dataclasses
import functools
import gc
import itertools
import multiprocessing
import os
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rich.text import Text

from done_gate._commands.report import (
    EXAMPLE,
    Item,
    Listed,
    Selection,
    Totals,
    report,
    whole_report,
)
from done_gate._commands.timeline import STYLES, safe
from done_gate._replay.run import files_in
from hook_core.cli import CommandError, console, parse_time, print_json
from hook_core.display import counted, short_path
from hook_core.environment import Environment
from hook_core.transcript import Skipped

_MOST_WORKERS = 3
_WORTH_SHARING = 4 << 20
_WARMING = 2 << 20
_LARGEST_SHARED = 256 << 20
_VERDICTS = {"pass": "passed", "warn": "warned", "block": "blocked"}
_RECEIPTS = ("verified", "partial", "unchecked", "failing", "running", "unchanged")


@dataclasses.dataclass
class _Findings:
    listed: list[Listed] = dataclasses.field(default_factory=list)
    counts: Counter[str] = dataclasses.field(default_factory=Counter)
    sessions: int = 0
    skipped: Skipped = dataclasses.field(default_factory=Skipped)
    unread: dict[Path, str] = dataclasses.field(default_factory=dict)
    faults: set[str] = dataclasses.field(default_factory=set)

    def add(self, file: Path, totals: Totals, is_filtered: bool) -> None:
        self.counts += totals.counts
        self.skipped.add(totals.skipped)
        self.faults.update(totals.faults)
        if totals.problem:
            self.unread[file] = totals.problem
        elif totals.counts or not is_filtered:
            self.sessions += 1


def selection_of(since: str | None, project: str | None, only: list[str]) -> Selection:
    project = project or ""
    if "/" in project or project in (".", "..", "~"):
        project = os.path.realpath(os.path.expanduser(project))
    return Selection(parse_time("--since", since or "") or 0.0, project, frozenset(only))


def replay_paths(
    paths: list[Path], selection: Selection, *, as_json: bool, strict: bool, example: bool
) -> int:
    """Returns the exit status."""
    env = Environment.current()
    named = [*paths, EXAMPLE] if example else paths
    files = _files(named, env)
    notes = console(stderr=as_json)
    if not files:
        where = safe(short_path(env.config_dir / "projects", env.home))
        notes.print(f"There is no Claude Code history in {where}.")
        notes.print("To see the gate at work on a small example: claudenext replay --example")
        return 0
    recent = [file for file in files if file in named or file.stat().st_mtime >= selection.since]
    found = _replay(recent, selection, as_json, env.home)
    unread = [f"{file} {why}." for file, why in found.unread.items()]
    for warning in (*sorted(found.faults), *unread):
        console(stderr=True).print(Text(safe(warning), "yellow"))
    has_read_any = len(unread) < len(files)
    if has_read_any:
        notes.print(_summary(found))
        if selection.project and not found.sessions:
            hint = f"No session matches --project {selection.project}. It takes a path or a name."
            notes.print(Text(safe(hint)))
    for each in sorted(found.listed, key=_gravity, reverse=True):
        console().print(Text("\n") + each.text)
    if named and (not has_read_any or any(path in found.unread for path in named)):
        return 2
    return 1 if strict and found.counts["block"] else 0


def _gravity(listed: Listed) -> tuple[int, float]:
    return list(_VERDICTS).index(listed.verdict), listed.at


def _replay(files: list[Path], selection: Selection, as_json: bool, home: Path) -> _Findings:
    """JSON is printed as it comes. Text waits for the summary."""
    found = _Findings()
    is_filtered = bool(selection.since or selection.project)
    with _reports(files, selection, as_json, home) as reports:
        if sys.stderr.isatty() and not as_json:
            from rich.progress import track  # It is slow to import.

            reports = track(
                reports, "Replaying", len(files), console=console(stderr=True), transient=True
            )
        for file, items in zip(files, reports, strict=True):
            for item in items:
                if isinstance(item, Totals):
                    found.add(file, item, is_filtered)
                elif isinstance(item, Listed):
                    found.listed.append(item)
                else:
                    print_json(item)
    return found


def _files(named: list[Path], env: Environment) -> list[Path]:
    if not named:
        history = env.config_dir / "projects"
        return files_in(history) if history.is_dir() else []
    files = []
    for path in named:
        if not path.exists():
            raise CommandError(f"{path} does not exist.")
        if not (found := files_in(path)):
            raise CommandError(f"{path} holds no transcript: there is no .jsonl file under it.")
        files += found
    return list(dict.fromkeys(files))


@contextlib.contextmanager
def _reports(
    files: list[Path], selection: Selection, as_json: bool, home: Path
) -> Iterator[Iterable[Iterable[Item]]]:
    """One for each file, in order. A long history is shared among a few processes."""
    workers = min(_MOST_WORKERS, os.cpu_count() or 1, len(files))
    sizes = [file.stat().st_size for file in files] if workers > 1 else [0]
    if sum(sizes) < _WORTH_SHARING or max(sizes) > _LARGEST_SHARED:
        yield (report(file, selection, as_json, home) for file in files)
        return
    whole = functools.partial(whole_report, selection=selection, as_json=as_json, home=home)
    # What the first files load and compile, the workers inherit instead of each doing it again.
    count = bisect.bisect(list(itertools.accumulate(sizes)), _WARMING)
    first = list(map(whole, files[:count]))
    gc.freeze()
    with multiprocessing.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield itertools.chain(first, pool.imap(whole, files[count:]))


def _summary(found: _Findings) -> Text:
    counts = found.counts
    total = sum(counts[verdict] for verdict in _VERDICTS)
    text = Text.assemble(
        (f"{counted(total, 'ending')} in {counted(found.sessions, 'session')}: ", "bold"),
        Text(", ").join(
            Text(f"{counts[verdict]:,} {word}", STYLES[verdict] if counts[verdict] else "")
            for verdict, word in _VERDICTS.items()
        ),
        f" ({counts['block'] / total:.1%})." if counts["block"] else ".",
    )
    if receipts := [f"{counts[state]:,} {state}" for state in _RECEIPTS if counts[state]]:
        text.append(f"\nReceipts: {', '.join(receipts)}.")
    rows = {
        "torn": found.skipped.torn,
        "unknown": found.skipped.unknown,
        "huge": found.skipped.huge,
    }
    if kinds := [f"{count:,} {kind}" for kind, count in rows.items() if count]:
        text.append(f"\nSkipped {counted(sum(rows.values()), 'row')}: {', '.join(kinds)}.")
    return text
