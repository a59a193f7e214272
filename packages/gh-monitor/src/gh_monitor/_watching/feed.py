"""Reads that all sessions share, so that a pull request is polled once however many follow it."""

import contextlib
import hashlib
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from gh_monitor._facts import Facts, Problem, UnreadableError
from gh_monitor._github.gh import Gh
from gh_monitor._github.reader import Answer, read
from gh_monitor._target import Target
from gh_monitor._verdict import undecided
from gh_monitor._watching.pace import BURST, REFILL
from hook_core.environment import Environment
from hook_core.files import FileError, make_private_dir, read_json

SECONDS_WHEN_ASKED = 12

_SECONDS_TO_READ = 20
_KEPT_FOR = 2 * 86400
_RESERVE = 100
"""With fewer points left this hour, polls thin out, and leave the rest to the user's own gh."""


@dataclass(slots=True)
class Entry:
    """The latest read of a target, and its allowance."""

    read_at: float = 0
    answer: Answer | None = None
    """The last one that came, which `problem` may have outdated."""
    problem: Problem | None = None
    sha: str = ""
    """The commit that was asked about, for a plain branch."""
    failures: int = 0
    undecided_since: float = 0
    paid_until: float = 0
    """When the allowance will be full again."""

    def facts(self, target: Target) -> Facts | Problem:
        if self.problem:
            return self.problem
        assert self.answer
        return self.answer.facts(target)

    def spare(self, now: float) -> float:
        return BURST - max(self.paid_until - now, 0) / REFILL

    @property
    def affordable_at(self) -> float:
        return self.paid_until - (BURST - 1) * REFILL

    @property
    def undecided_for(self) -> float:
        return self.read_at - self.undecided_since if self.undecided_since else 0


@dataclass(frozen=True, slots=True)
class Feed:
    env: Environment
    variables: Mapping[str, str]
    clock: Callable[[], float] = time.time

    def fresh(self, target: Target, *, asked: bool = False) -> Entry:
        """Read now, on credit if need be. A person who `asked` gets one try despite a limit."""
        with self._entry(target) as entry:
            self._read(target, entry, asked=asked)
            return entry

    def newer(self, target: Target, than: float) -> Entry:
        """A read after `than`: another session's if there is one, and ours if we can afford it."""
        with self._entry(target) as entry:
            usable = entry.read_at and entry.sha == _sha(target)
            mine = entry.problem and entry.problem.kind == "setup"
            if (
                not usable
                or mine
                or (entry.read_at <= than and entry.affordable_at <= self.clock())
            ):
                self._read(target, entry, asked=False)
            return entry

    @contextlib.contextmanager
    def requests(self, target: Target, seconds: float) -> Iterator[Gh]:
        """For other reads about the target. They are charged to it, and obey the rate limits."""
        gh = Gh(target.repo.host, self.variables, seconds)
        try:
            with self._limits(gh, asked=False):
                yield gh
        finally:
            with self._entry(target) as entry:
                self._charge(entry, gh)

    def prune(self) -> None:
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT_FOR:
                    path.unlink()
                    path.with_suffix(".lock").unlink()

    def _read(self, target: Target, entry: Entry, *, asked: bool) -> None:
        gh = Gh(target.repo.host, self.variables, SECONDS_WHEN_ASKED if asked else _SECONDS_TO_READ)
        entry.read_at, entry.sha = self.clock(), _sha(target)
        try:
            with self._limits(gh, asked=asked):
                entry.answer, entry.problem = read(gh, target, entry.answer), None
                if gap := entry.answer.gap:
                    self._hold(gh.host, gap)
                self._nudge(gh, target, entry)
        except UnreadableError as error:
            entry.problem = error.problem
        whole = not entry.problem and entry.answer and not entry.answer.gap
        entry.failures = 0 if whole else entry.failures + 1
        self._charge(entry, gh)

    def _nudge(self, gh: Gh, target: Target, entry: Entry) -> None:
        """A REST read is the documented way to make GitHub work out whether it can merge."""
        facts = entry.facts(target)
        if not (isinstance(facts, Facts) and facts.pull and undecided(facts.pull)):
            entry.undecided_since = 0
        elif not entry.undecided_since:
            entry.undecided_since = entry.read_at
            with contextlib.suppress(UnreadableError):
                gh.get(f"{target.repo.rest_path}/pulls/{target.number}")

    def _charge(self, entry: Entry, gh: Gh) -> None:
        now = self.clock()
        left = gh.last.number("x-ratelimit-remaining") if gh.last else None
        cost = gh.requests * (5 if left is not None and left < _RESERVE else 1)
        # Debt is bounded, or a run of quick turns would blind the watcher long after it.
        entry.paid_until = min(max(entry.paid_until, now) + cost * REFILL, now + 2 * BURST * REFILL)

    @contextlib.contextmanager
    def _limits(self, gh: Gh, *, asked: bool) -> Iterator[None]:
        held = _load(self._file(gh.host))
        with contextlib.suppress(KeyError, TypeError):
            if not asked and (wait := held["until"] - self.clock()) > 0:
                raise UnreadableError(Problem(held["cause"], held["fix"], "limit", wait))
        try:
            yield
        except UnreadableError as error:
            self._hold(gh.host, error.problem)
            raise
        if gh.last and gh.last.wait:
            self._hold(gh.host, gh.last.limit())

    def _hold(self, host: str, problem: Problem) -> None:
        if problem.kind == "limit":
            until = self.clock() + problem.wait
            _store(self._file(host), {"until": until, "cause": problem.cause, "fix": problem.fix})

    @contextlib.contextmanager
    def _entry(self, target: Target) -> Iterator[Entry]:
        """Without a usable folder nothing is shared, and reading goes on."""
        path = self._file(target.key)
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                make_private_dir(self._folder)
                lock = FileLock(path.with_suffix(".lock"), mode=0o600)
                stack.enter_context(lock.acquire(_SECONDS_TO_READ + 5))
            entry = _restore(_load(path))
            if entry.read_at > self.clock() + 1:  # The clock was set back.
                entry = Entry()
            yield entry
            _store(path, entry)

    @property
    def _folder(self) -> Path:
        return self.env.state_dir / "monitor"

    def _file(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"


def _sha(target: Target) -> str:
    return target.push.sha if target.push and not target.number else ""


def _restore(stored: Any) -> Entry:
    """What another version stored in another shape is simply read again."""
    try:
        if answer := stored["answer"]:
            answer = Answer(**answer | {"gap": answer["gap"] and Problem(**answer["gap"])})
        problem = stored["problem"] and Problem(**stored["problem"])
        return Entry(**stored | {"answer": answer, "problem": problem})
    except (KeyError, TypeError):
        return Entry()


def _load(path: Path) -> Any:
    with contextlib.suppress(FileError):
        return read_json(path)
    return {}


def _store(path: Path, content: object) -> None:
    with contextlib.suppress(OSError):
        path.touch(0o600)
        path.write_bytes(orjson.dumps(content))
