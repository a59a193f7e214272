"""Reading transcript files, which may be of any size and in any state."""

import contextlib
import heapq
import os
import re
import stat
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from hook_core._claude.json_values import Json, load, text_in
from hook_core._claude.transcript_rows import Item, Skipped, items_of

LONGEST_ROW = 16 << 20
CALL_PAST_ITS_PROMPT = re.compile(rb'"call-started"|"tool_result"')
INTERRUPTION = re.compile(rb"\[Request interrupted")


def json_rows(path: Path, skipped: Skipped, start: int = 0) -> Generator[Json, None, None]:
    """The objects in a file of JSON lines, from byte `start`. Raises `OSError`."""
    with path.open("rb", buffering=1 << 18) as file:
        if start:
            file.seek(start)
        while line := file.readline(LONGEST_ROW):
            if len(line) == LONGEST_ROW:
                skipped.huge += 1
                while line and not line.endswith(b"\n"):
                    line = file.readline(1 << 20)
            elif isinstance(row := load(line), dict):
                yield row
            elif line.strip():
                skipped.torn += 1


def read_items(path: Path, last_bytes: int | None = None) -> Iterator[Item]:
    """What one file, or its end, says. A file that cannot be read says nothing."""
    if not os.path.isfile(path):  # Opening a pipe would wait for its writer.
        return
    with contextlib.suppress(OSError):
        start = 0 if last_bytes is None else max(0, path.stat().st_size - last_bytes)
        yield from items_of(json_rows(path, Skipped(), start))


def items_since(
    path: str, offset: int, wanted: re.Pattern[bytes]
) -> tuple[list[tuple[int, Item]], int]:
    """For following a file: the items after `offset`, each with its row's offset, and the offset
    to pass next time. Rows in which `wanted` finds nothing are not parsed."""
    found: list[tuple[int, Item]] = []
    with contextlib.suppress(OSError, ValueError):
        about = os.stat(path)
        if not stat.S_ISREG(about.st_mode) or about.st_size <= offset:
            return found, offset
        with open(path, "rb") as file:
            file.seek(offset)
            for line in file:
                if not line.endswith(b"\n"):  # It is still being written.
                    break
                if wanted.search(line) and isinstance(row := load(line), dict):
                    found += ((offset, item) for item in items_of([row]))
                offset += len(line)
    return found, offset


def first_folder(path: Path) -> str:
    """The folder that the session was started in; empty when the file does not say."""
    return next((item.origin.cwd for item in read_items(path) if item.origin.cwd), "")


def transcript_files(config_dir: Path) -> list[Path]:
    """The main transcript of every session that the client keeps."""
    return sorted((config_dir / "projects").glob("*/*.jsonl"))


def subagent_files(transcript: Path) -> dict[str, Path]:
    """The transcripts of a session's subagents, by their ids."""
    folder = transcript.with_suffix("") / "subagents"
    files = sorted({*folder.glob("*.jsonl"), *folder.glob("*/**/agent-*.jsonl")})
    return {file.stem.removeprefix("agent-"): file for file in files}


def with_subagents(rows: Iterable[Json], files: Iterable[Path], skipped: Skipped) -> Iterable[Json]:
    """The main transcript's rows and those of these subagents, in order of time."""
    starts = sorted((_first_timestamp(file), file) for file in files)
    if not starts:
        return rows
    return heapq.merge(rows, _merged(starts, skipped), key=_timestamp)


def _merged(starts: list[tuple[str, Path]], skipped: Skipped) -> Iterator[Json]:
    """A file is opened only when its turn comes, since there may be hundreds."""
    heap: list[tuple[str, int, Json | None, Iterator[Json]]] = [
        (start, number, None, json_rows(file, skipped))
        for number, (start, file) in enumerate(starts)
    ]
    while heap:
        _, number, row, rest = heapq.heappop(heap)
        if row is not None:
            yield {**row, "isSidechain": True}
        with contextlib.suppress(OSError, StopIteration):
            row = next(rest)
            heapq.heappush(heap, (_timestamp(row), number, row, rest))


def _first_timestamp(path: Path) -> str:
    with contextlib.suppress(OSError), contextlib.closing(json_rows(path, Skipped())) as rows:
        return _timestamp(next(rows, {}))
    return ""


def _timestamp(row: Json) -> str:
    return text_in(row, "timestamp")
