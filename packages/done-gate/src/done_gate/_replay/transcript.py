"""A Claude Code transcript as facts and endings."""

import contextlib
import heapq
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from done_gate._calls import notices_in, prompt_of
from done_gate._claims.message import claims_in
from done_gate._events import Ending, Fact, Unseen
from done_gate._paths import with_slashes
from done_gate._replay.calls import Call, Calls, text_of
from done_gate._replay.rows import Tally, json_rows
from done_gate._settings import Settings, load_settings

Json = dict[str, Any]

_BOOKKEEPING = re.compile(
    r"system|summary|file-history|queue-|last-prompt|api-|call-started|tools-used|cost-state"
    r"|custom-title|ai-title|agent-|permission-mode|pr-link|mode|tag|atis-latch"
)
# These bound the memory that a file of any length needs.
_MOST_ROWS = 200_000
_KEPT_FACTS = 1000
_NOT_PROMPTS = ("<local-command", "<bash-stdout", "<bash-stderr", "<system-reminder")


class Turn(NamedTuple):
    """An ending, which follows all the facts so far."""

    uuid: str
    ending: Ending
    """Without its admissions."""
    message: str


class Transcript:
    def __init__(self, path: Path, tally: Tally) -> None:
        self.facts: list[Fact] = []
        self.settings = Settings()
        self.recognised = False
        """Whether any row was a transcript's."""
        self._path, self._tally = path, tally
        self._calls = Calls()
        self._seen: set[str] = set()
        self._last: Json | None = None
        self._texts: list[str] = []
        self._prompt_id = ""

    def turns(self, rows: Iterable[Json]) -> Iterator[Turn]:
        for row in self._with_subagents(rows):
            try:
                yield from self._read(row)
            except (AttributeError, KeyError, TypeError):  # A row of a shape that we do not know.
                self._tally.unknown += 1
        yield from self._end()

    def _with_subagents(self, rows: Iterable[Json]) -> Iterable[Json]:
        files = subagent_files(self._path)
        self._calls.agents = {file.stem.removeprefix("agent-") for file in files}
        if not files:
            return rows
        return heapq.merge(rows, self._subagent_rows(files), key=_timestamp)

    def _subagent_rows(self, files: list[Path]) -> Iterator[Json]:
        """In order of time. A file is opened only when its turn comes: there may be hundreds."""
        starts = sorted((_timestamp(_first_row(file)), file) for file in files)
        heap: list[tuple[str, int, Json | None, Iterator[Json]]] = [
            (start, n, None, json_rows(file, self._tally)) for n, (start, file) in enumerate(starts)
        ]
        while heap:
            _, number, row, rest = heapq.heappop(heap)
            if row is not None:
                yield row | {"isSidechain": True}
            with contextlib.suppress(OSError, StopIteration):
                row = next(rest)
                heapq.heappush(heap, (_timestamp(row), number, row, rest))

    def _read(self, row: Json) -> Iterable[Turn]:
        kind, cwd = row.get("type"), row.get("cwd")
        if kind == "progress":
            data = row.get("data") or {}
            if data.get("type") != "agent_progress":
                return ()
            row = data["message"] | {"isSidechain": True, "cwd": cwd}
            kind = row.get("type")
        if kind == "attachment":
            if row["attachment"].get("type") == "queued_command":
                self._background(text_of(row["attachment"].get("prompt")), _time(row))
        elif kind in ("user", "assistant"):
            content = row["message"]["content"]
            self.recognised = True
            if not self.settings.root and isinstance(cwd, str) and cwd:
                self._calls.settings = self.settings = load_settings(Path(with_slashes(cwd)))
                self._calls.edits.project = self.settings.root
            if not self._is_repeat(row):
                return self._user(row, content) if kind == "user" else self._agent(row, content)
        elif not _BOOKKEEPING.match(kind):  # type: ignore[arg-type]
            self._tally.unknown += 1
        return ()

    def _is_repeat(self, row: Json) -> bool:
        uuid = row.get("uuid")
        if uuid in self._seen:
            return True
        if len(self._seen) > _MOST_ROWS:
            self._seen.clear()
        if uuid:
            self._seen.add(uuid)
        return False

    def _agent(self, row: Json, content: Any) -> Iterable[Turn]:
        message, main = row["message"], not row.get("isSidechain")
        if message.get("model") == "<synthetic>":
            return ()
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            if block["type"] == "tool_use":
                call = Call(
                    block["name"],
                    _object(block.get("input")),
                    with_slashes(str(row.get("cwd") or "")),
                )
                self._calls.start(block["id"], call)
                self._last = None if main else self._last
            elif block["type"] == "text" and main and block["text"].strip():
                same = self._last and self._last["message"].get("id") == message.get("id")
                self._texts = [*(self._texts if same else ()), block["text"]]
                self._last = row
            elif main and self._last:
                self._last = row
        return ()

    def _user(self, row: Json, content: Any) -> Iterable[Turn]:
        blocks = content if isinstance(content, list) else ()
        if results := [block for block in blocks if block["type"] == "tool_result"]:
            for block in results:
                if facts := self._calls.finish(block, row.get("toolUseResult")):
                    self._add(facts, _time(row))
            return ()
        return () if row.get("isSidechain") else self._spoken(row, text_of(content).lstrip())

    def _spoken(self, row: Json, text: str) -> Iterator[Turn]:
        # The ending is judged before this row adds to the facts.
        yield from self._end(stopped=text.startswith("[Request interrupted"))
        at = _time(row)
        if row.get("isCompactSummary"):
            if not self.facts:
                self._add([Unseen(0.0, "the session that this one continues")], at)
        elif text.startswith("<bash-input"):
            self._add([Unseen(0.0, "a command of the user's")], at)
        elif not (row.get("isMeta") or text.startswith((*_NOT_PROMPTS, "[Request interrupted"))):
            self._prompt_id = str(row.get("promptId") or row.get("uuid") or len(self.facts))
            self._add([prompt_of(text, self._prompt_id)], at)
            self._calls.edits.stashed = False
            self._background(text, at)

    def _background(self, text: str, at: float) -> None:
        if text.startswith("<teammate-message"):
            self._add([Unseen(0.0, "a teammate")], at)
        for notice in notices_in(text):
            self._add(self._calls.notified(notice), at)

    def _add(self, facts: Iterable[Fact], at: float) -> None:
        self.facts += [fact._replace(at=at) for fact in facts]
        if len(self.facts) > 2 * _KEPT_FACTS:
            del self.facts[:-_KEPT_FACTS]

    def _end(self, *, stopped: bool = False) -> Iterator[Turn]:
        last, self._last = self._last, None
        if last is not None:
            # Claude Code runs no Stop hook after an interrupt.
            message = "" if stopped else "\n".join(self._texts)
            ending = Ending(_time(last), self._prompt_id, claims_in(message))
            yield Turn(str(last.get("uuid", "")), ending, message)


def subagent_files(transcript: Path) -> list[Path]:
    return sorted((transcript.with_suffix("") / "subagents").glob("**/agent-*.jsonl"))


def _first_row(path: Path) -> Json:
    with contextlib.suppress(OSError), contextlib.closing(json_rows(path, Tally())) as rows:
        return next(rows, {})
    return {}


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _timestamp(row: Json) -> str:
    return str(row.get("timestamp", ""))


def _time(row: Json) -> float:
    try:
        return datetime.fromisoformat(row["timestamp"]).timestamp()
    except (KeyError, TypeError, ValueError):
        return 0.0
