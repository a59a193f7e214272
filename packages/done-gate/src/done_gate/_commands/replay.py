"""`done-gate replay`: which files, the progress, the summary and the exit status."""

import contextlib
import functools
import gc
import multiprocessing
import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rich.text import Text

from done_gate._commands.report import EXAMPLE, Item, Totals, report, whole_report
from done_gate._commands.timeline import STYLES, safe
from done_gate._replay.run import files_in
from hook_core.cli import CommandError, console, print_json
from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.transcript import Skipped

_MOST_WORKERS = 3
_WORTH_SHARING = 4 << 20
_LARGEST_SHARED = 256 << 20


def replay_paths(paths: list[Path], *, as_json: bool, strict: bool, example: bool) -> int:
    """Returns the exit status."""
    gc.set_threshold(100_000)  # Rows are many and short-lived, and hold no cycles.
    env = Environment.current()
    named = [*paths, *[EXAMPLE] * example]
    files = _files(named, env)
    notes = console(stderr=as_json)
    if not files:
        where = safe(short_path(env.config_dir / "projects", env.home))
        notes.print(f"There is no Claude Code history in {where}.")
        notes.print("To see the gate at work on a small example: done-gate replay --example")
        return 0
    tally, counts, unread = Skipped(), Counter[str](), dict[Path, str]()
    faults = set[str]()
    with _progress(len(files), as_json) as advance, _reports(files, as_json, env.home) as reports:
        for file, items in zip(files, reports, strict=True):
            for item in items:
                if isinstance(item, Totals):
                    tally.add(item.tally)
                    counts += item.verdicts
                    faults.update(item.faults)
                    unread |= {file: item.problem} if item.problem else {}
                elif isinstance(item, Text):
                    _wipe_progress()
                    console().print(item)
                else:
                    print_json(item)
            advance()
    for warning in (*sorted(faults), *(f"{file} {why}." for file, why in unread.items())):
        console(stderr=True).print(Text(safe(warning), "yellow"))
    if len(unread) < len(files):
        notes.print(_summary(counts, len(files) - len(unread), tally))
    if named and (len(unread) == len(files) or any(path in unread for path in named)):
        return 2
    return int(strict and counts["block"] > 0)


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
def _reports(files: list[Path], as_json: bool, home: Path) -> Iterator[Iterable[Iterable[Item]]]:
    """One for each file, in order. A long history is shared among a few processes."""
    workers = min(_MOST_WORKERS, os.cpu_count() or 1, len(files))
    sizes = [file.stat().st_size for file in files] if workers > 1 else [0]
    if sum(sizes) < _WORTH_SHARING or max(sizes) > _LARGEST_SHARED:
        yield (report(file, as_json, home) for file in files)
        return
    with multiprocessing.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield pool.imap(functools.partial(whole_report, as_json=as_json, home=home), files)


@contextlib.contextmanager
def _progress(total: int, as_json: bool) -> Iterator[Callable[[], None]]:
    """A line on the terminal, which is wiped before anything else is printed."""
    shown = sys.stderr.isatty() and not (as_json and sys.stdout.isatty())
    done = 0

    def advance() -> None:
        nonlocal done
        done += 1
        if shown:
            print(
                f"\x1b[2KReplayed {done:,} of {total:,} files\r",
                end="",
                file=sys.stderr,
                flush=True,
            )

    try:
        yield advance
    finally:
        _wipe_progress()


def _wipe_progress() -> None:
    if sys.stderr.isatty():
        print("\x1b[2K", end="", file=sys.stderr, flush=True)


def _summary(counts: Counter[str], files: int, tally: Skipped) -> Text:
    total = counts.total()
    text = Text(f"{_some(total, 'ending')} in {_some(files, 'session')}: ", "bold")
    text.append(
        Text(", ").join(
            Text(f"{counts[verdict]:,} {word}", STYLES[verdict] if counts[verdict] else "")
            for verdict, word in (("pass", "passed"), ("warn", "warned"), ("block", "blocked"))
        )
    )
    text.append(f" ({counts['block'] / total:.1%})." if counts["block"] else ".")
    skipped = {"torn": tally.torn, "unknown": tally.unknown, "huge": tally.huge}
    if parts := [f"{count:,} {kind}" for kind, count in skipped.items() if count]:
        text.append(
            f"\nSkipped {_some(sum(skipped.values()), 'row')}: {', '.join(parts)}.", "not bold"
        )
    return text


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
