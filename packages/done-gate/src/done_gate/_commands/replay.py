"""`done-gate replay`: the report, as text or as JSON lines."""

import contextlib
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.text import Text

from done_gate._commands.timeline import STYLES, clock, safe, timeline
from done_gate._replay.rows import Tally
from done_gate._replay.run import NotATranscript, Replayed, files_in, replay_file
from hook_core.cli import CommandError, console, print_json
from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.masking import mask

_EXAMPLE = Path(__file__).parent.parent / "example.jsonl"


def replay_paths(paths: list[Path], *, as_json: bool, strict: bool, example: bool) -> int:
    """Returns the exit status."""
    env = Environment.current()
    named = [*paths, *[_EXAMPLE] * example]
    files = _files(named, env)
    notes = console(stderr=as_json)
    if not files:
        where = safe(short_path(env.config_dir / "projects", env.home))
        notes.print(f"There is no Claude Code history in {where}.")
        notes.print("To see the gate at work on a small example: done-gate replay --example")
        return 0
    tally, counts, unread = Tally(), Counter[str](), dict[Path, str]()
    with _progress(len(files), as_json) as advance:
        for file in files:
            try:
                for ending in replay_file(file, tally):
                    counts[ending.verdict.verdict] += 1
                    _print_json(ending) if as_json else _print_flagged(ending, env)
            except NotATranscript as error:
                unread[file] = f"is not a Claude Code transcript or a session's ledger: {error}"
            except BrokenPipeError:
                raise
            except OSError as error:
                unread[file] = f"cannot be read: {error.strerror}"
            advance()
    for file, why in unread.items():
        console(stderr=True).print(Text(safe(f"{file} {why}."), "yellow"))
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


def _print_json(replayed: Replayed) -> None:
    objections = replayed.verdict.objections
    print_json(
        {
            "transcript": os.fsencode(replayed.path).decode(errors="replace"),
            "final_uuid": replayed.uuid,
            "at": replayed.ending.at,
            "verdict": replayed.verdict.verdict,
            "claims": list(dict.fromkeys(claim.about for claim in replayed.ending.claims)),
            "objections": [{k: mask(v) for k, v in each._asdict().items()} for each in objections],
        }
    )


def _print_flagged(replayed: Replayed, env: Environment) -> None:
    verdict = replayed.verdict
    if not verdict.objections:
        return
    where = "example" if replayed.path == _EXAMPLE else short_path(replayed.path, env.home)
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
    _wipe_progress()
    console().print(Text("\n").join([*lines, Text()]))


def _summary(counts: Counter[str], files: int, tally: Tally) -> Text:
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
