"""A session's folder and its one record, which is where the packages meet.

A row is a JSON object on one line with `v`, `kind` and `at` (seconds since the epoch). Readers
take the kinds and fields that they know and pass over the rest.
"""

import contextlib
import fcntl
import hashlib
import os
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import orjson

from hook_core._process import birth, is_running
from hook_core.environment import Environment
from hook_core.files import make_private_dir
from hook_core.masking import mask

if TYPE_CHECKING:
    from filelock import BaseFileLock

__all__ = ["Row", "Session", "read_rows", "sessions"]

Row = Mapping[str, Any]

_VERSION = 1
_PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")
_LONGEST_TEXT = 4000
_CUT = "…"
_LIVE_WITHOUT_PID = 3600
"""Seconds after its last row for which a session counts as live when its client is not known."""
_SAME_BIRTH = 2
"""Seconds by which two readings of one process's birth may differ."""
_SECONDS_FOR_THE_LOCK = 0.4


@dataclass(frozen=True, slots=True)
class Session:
    """One Claude Code session's folder."""

    folder: Path
    """A package may keep files of its own here. They are pruned with the session."""

    @classmethod
    def of(cls, env: Environment, session_id: str) -> "Session":
        """Touches no file. An id that is not a plain name gets a folder named by its hash."""
        if not _PLAIN_ID.fullmatch(session_id):
            session_id = "x" + hashlib.sha256(session_id.encode(errors="replace")).hexdigest()[:32]
        return cls(env.state_dir / "sessions" / session_id)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def ledger(self) -> Path:
        return self.folder / "ledger.jsonl"

    def append(self, kind: str, /, **fields: object) -> bool:
        """Add a row, with secrets masked, long text cut and `None` fields left out.

        Returns False when the disk refused it, which must never cost a handler its answer.
        """
        row = {"v": _VERSION, "kind": kind, "at": round(time.time(), 4)} | stored_fields(fields)
        line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
        try:
            with self._writing(), open(self.ledger, "ab+", buffering=0, opener=_private) as file:
                size = file.tell()
                if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
                    line = b"\n" + line  # Close the line that a killed writer tore.
                return file.write(line) == len(line)
        except OSError:
            return False

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        """Holds `lock("ledger")`, at a fraction of its cost, which every tool call pays twice.

        A writer that was stopped with the lock must not stall hooks or lose their rows, so the
        wait is short. O_APPEND keeps a single write whole even without the lock.
        """
        path = f"{make_private_dir(self.folder)}/ledger.lock"
        with open(path, "ab", buffering=0, opener=_private) as lock:
            deadline = time.monotonic() + _SECONDS_FOR_THE_LOCK
            while not _try_to_lock(lock.fileno()) and time.monotonic() < deadline:
                time.sleep(0.001)
            yield

    def rows(self, *kinds: str) -> list[Row]:
        """The rows of these kinds, or of all kinds, oldest first."""
        return list(read_rows(self.ledger, *kinds))

    def rows_since(self, offset: int, *kinds: str) -> tuple[list[Row], int]:
        """The rows after byte `offset`, and the offset to pass next time."""
        rows: list[Row] = []
        for row, end in rows_with_ends(self.ledger, offset, *kinds):
            offset = end
            if row:
                rows.append(row)
        return rows, offset

    def lock(self, name: str) -> "BaseFileLock":
        """A lock of this session's, not yet acquired. Raises `OSError`."""
        from filelock import FileLock  # It is slow to import, and most events never need it.

        return FileLock(make_private_dir(self.folder) / f"{name}.lock", mode=0o600)

    def first_time(self, key: str) -> bool:
        """True once for each `key` in this session, and always when that cannot be recorded."""
        name = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:16]
        try:
            (make_private_dir(self.folder) / f"{name}.seen").touch(0o600, exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def last_active(self) -> float:
        try:
            return self.ledger.stat().st_mtime
        except OSError:
            return 0.0

    def is_live(self) -> bool:
        """Whether the session has not ended and its client still runs."""
        if self._recorded_pid():
            return self.client_pid() is not None
        return self._client.exists() and time.time() - self.last_active() < _LIVE_WITHOUT_PID

    def client_pid(self) -> int | None:
        """The process that opened the session, if it is known and still runs."""
        pid = self._recorded_pid()
        if not pid or not is_running(pid):
            return None
        try:
            recorded = float(self._client_birth.read_text())
        except (OSError, ValueError):
            return pid
        born = birth(pid)
        return pid if born is not None and abs(born - recorded) < _SAME_BIRTH else None

    def lost_its_client(self) -> bool:
        """Whether the client has gone without ending the session."""
        return bool(self._recorded_pid()) and self.client_pid() is None

    def _recorded_pid(self) -> int:
        try:
            return max(0, int(self._client.read_text()))
        except (OSError, ValueError):
            return 0

    @property
    def _client(self) -> Path:
        """Exists while the session is open, and holds the client's process id if that is known."""
        return self.folder / "client.pid"

    @property
    def _client_birth(self) -> Path:
        return self.folder / "client.birth"


def is_open(session: Session) -> bool:
    return session._client.exists()


def note_client(session: Session, pid: str) -> None:
    """Mark the session as open in this process. Raises `OSError`."""
    make_private_dir(session.folder)
    born = birth(int(pid)) if pid.isascii() and pid.isdigit() else None
    for path, text in ((session._client_birth, str(born or "")), (session._client, pid)):
        path.touch(0o600)
        path.write_text(text)


def forget_client(session: Session) -> None:
    with contextlib.suppress(OSError):
        session._client.unlink()


def sessions(env: Environment) -> list[Session]:
    """Every session on record, the most recently active first."""
    found = [Session(folder) for folder in (env.state_dir / "sessions").glob("*/")]
    return sorted(found, key=Session.last_active, reverse=True)


def read_rows(ledger: Path, *kinds: str) -> Iterator[Row]:
    """The rows of any ledger file. A missing file has none."""
    yield from (row for row, _ in rows_with_ends(ledger, 0, *kinds) if row)


def rows_with_ends(ledger: Path, offset: int, *kinds: str) -> Iterator[tuple[Row | None, int]]:
    """Each row after byte `offset`, and where it ends. One that is torn or unwanted is None."""
    wanted = _wanted(kinds)
    for line in _lines(ledger, offset):
        offset += len(line)
        row = _row(line, kinds) if wanted.search(line) else None
        yield row, offset


def stored_fields(fields: Mapping[str, object]) -> dict[str, Any]:
    """A row's own fields as they are stored: masked, cut, and without those that are None."""
    return {key: _storable(value) for key, value in fields.items() if value is not None}


def is_whole(stored: str) -> bool:
    """Whether a stored text is as it was given: neither masked nor cut."""
    return "[masked]" not in stored and not stored.endswith(_CUT)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _try_to_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _lines(ledger: Path, offset: int) -> Iterator[bytes]:
    with contextlib.suppress(OSError), ledger.open("rb") as file:
        file.seek(offset)
        yield from (line for line in file if line.endswith(b"\n"))


def _wanted(kinds: tuple[str, ...]) -> re.Pattern[bytes]:
    """Passes over most lines of other kinds without parsing them."""
    return re.compile(b"|".join(re.escape(orjson.dumps(kind)) for kind in kinds))


def _row(line: bytes, kinds: tuple[str, ...]) -> Row | None:
    try:
        row = orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
    whole = (
        isinstance(row, dict)
        and isinstance(row.get("kind"), str)
        and isinstance(row.get("at"), (int, float))
    )
    if not whole or (kinds and row["kind"] not in kinds):
        return None
    return cast(Row, row)


def _storable(value: object) -> Any:
    if isinstance(value, str | Path):
        # Masked before the last cut, which could leave half a secret that no pattern knows.
        text = mask(str(value)[: 2 * _LONGEST_TEXT].encode(errors="replace").decode())
        return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + _CUT
    if isinstance(value, Mapping):
        return {_storable(str(key)): _storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    return value
