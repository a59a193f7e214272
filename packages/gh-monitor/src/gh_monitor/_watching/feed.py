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
from gh_monitor._watching.pace import BURST, IN_DEBT, REFILL
from hook_core.environment import Environment
from hook_core.files import FileError, make_private_dir, read_json

SECONDS_WHEN_ASKED = 12

_SECONDS_TO_READ = 20
_KEPT_FOR = 2 * 86400
_RESERVE = 100
"""With fewer points left this hour, polls thin out, and leave the rest to the user's own gh."""
_THRIFT = 5
"""What a request then costs."""


@dataclass(slots=True)
class SharedRead:
    """The latest read of a target, and its allowance."""

    read_at: float = 0
    answer: Answer | None = None
    """The last one that came, which `problem` may have outdated."""
    problem: Problem | None = None
    sha: str = ""
    """The commit that was asked about, for a plain branch."""
    failures: int = 0
    """How many reads in a row were not whole."""
    cost: int = 1
    """What the latest read took from the allowance."""
    undecided_since: float = 0
    paid_until: float = 0
    """When the allowance will be full again."""

    def facts(self, target: Target) -> Facts | Problem:
        if self.problem:
            return self.problem
        assert self.answer
        return self.answer.facts(target)

    def serves(self, target: Target) -> bool:
        """Whether it was read at all, about this commit, and by a session with gh and a login."""
        was_setup_fault = self.problem is not None and self.problem.kind == "setup"
        return bool(self.read_at) and self.sha == _sha(target) and not was_setup_fault

    def spare(self, now: float) -> float:
        """How many requests are left of the allowance."""
        return BURST - max(self.paid_until - now, 0) / REFILL

    @property
    def affordable_at(self) -> float:
        """When the next poll may come. A debt slows polling, but only so far."""
        in_credit_at = self.paid_until - (BURST - 1) * REFILL
        return min(in_credit_at, self.read_at + self.cost * IN_DEBT)

    @property
    def undecided_for(self) -> float:
        return self.read_at - self.undecided_since if self.undecided_since else 0


@dataclass(frozen=True, slots=True)
class Feed:
    """The way to GitHub for all that polls. Each target's latest read is kept in a file."""

    env: Environment
    variables: Mapping[str, str]
    clock: Callable[[], float] = time.time

    def fresh(self, target: Target, *, asked: bool = False) -> SharedRead:
        """Read now, on credit if need be. A person who `asked` gets one try despite a limit."""
        with self._shared(target) as shared:
            self._read(target, shared, asked=asked)
            return shared

    def newer(self, target: Target, than: float) -> SharedRead:
        """A read after `than`: another session's if there is one, and ours if we can afford it."""
        with self._shared(target) as shared:
            is_due = shared.read_at <= than and shared.affordable_at <= self.clock()
            if is_due or not shared.serves(target):
                self._read(target, shared, asked=False)
            return shared

    def latest(self, target: Target) -> SharedRead:
        """The last read by any session, however old. Asks GitHub nothing."""
        with self._shared(target) as shared:
            return shared

    @contextlib.contextmanager
    def requests(self, target: Target, seconds: float) -> Iterator[Gh]:
        """For other reads about the target. They are charged to it, and obey the rate limits."""
        gh = Gh(target.repo.host, self.variables, seconds)
        try:
            with self._limits(gh, asked=False):
                yield gh
        finally:
            with self._shared(target) as shared:
                self._charge(shared, _cost(gh))

    def prune(self) -> None:
        """Remove the files of targets that nobody has read for days."""
        for path in self._folder.glob("*.json"):
            with contextlib.suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT_FOR:
                    path.unlink()
                    path.with_suffix(".lock").unlink()

    def _read(self, target: Target, shared: SharedRead, *, asked: bool) -> None:
        seconds = SECONDS_WHEN_ASKED if asked else _SECONDS_TO_READ
        gh = Gh(target.repo.host, self.variables, seconds)
        shared.read_at, shared.sha = self.clock(), _sha(target)
        try:
            with self._limits(gh, asked=asked):
                shared.answer = read(gh, target, shared.answer)
                shared.problem = None
                if gap := shared.answer.gap:
                    self._hold(gh.host, gap)
                self._nudge(gh, target, shared)
        except UnreadableError as error:
            shared.problem = error.problem
        whole = not shared.problem and shared.answer and not shared.answer.gap
        shared.failures = 0 if whole else shared.failures + 1
        shared.cost = max(_cost(gh), 1)
        self._charge(shared, _cost(gh))

    def _nudge(self, gh: Gh, target: Target, shared: SharedRead) -> None:
        """A REST read is the documented way to make GitHub work out whether it can merge."""
        facts = shared.facts(target)
        if not (isinstance(facts, Facts) and facts.pull and undecided(facts.pull)):
            shared.undecided_since = 0
        elif not shared.undecided_since:
            shared.undecided_since = shared.read_at
            with contextlib.suppress(UnreadableError):
                gh.get(f"{target.repo.rest_path}/pulls/{target.number}")

    def _charge(self, shared: SharedRead, cost: int) -> None:
        now = self.clock()
        paid_until = max(shared.paid_until, now) + cost * REFILL
        # Debt is bounded, or a run of quick turns would blind the watcher long after it.
        shared.paid_until = min(paid_until, now + 2 * BURST * REFILL)

    @contextlib.contextmanager
    def _limits(self, gh: Gh, *, asked: bool) -> Iterator[None]:
        """Refuse requests while a rate limit holds, and tell every session of one that is hit."""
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
    def _shared(self, target: Target) -> Iterator[SharedRead]:
        """The target's file, locked. With no usable folder nothing is shared, and we go on."""
        path = self._file(target.key)
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                make_private_dir(self._folder)
                lock = FileLock(path.with_suffix(".lock"), mode=0o600)
                stack.enter_context(lock.acquire(_SECONDS_TO_READ + 5))
            shared = _restore(_load(path))
            if shared.read_at > self.clock() + 1:  # The clock was set back.
                shared = SharedRead()
            yield shared
            _store(path, shared)

    @property
    def _folder(self) -> Path:
        return self.env.state_dir / "monitor"

    def _file(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"


def _cost(gh: Gh) -> int:
    left = gh.last.number("x-ratelimit-remaining") if gh.last else None
    is_scarce = left is not None and left < _RESERVE
    return gh.requests * _THRIFT if is_scarce else gh.requests


def _sha(target: Target) -> str:
    return target.push.sha if target.push and not target.number else ""


def _restore(stored: Any) -> SharedRead:
    """What another version stored in another shape is simply read again."""
    try:
        answer = stored["answer"]
        if answer:
            answer = Answer(**answer | {"gap": _restore_problem(answer["gap"])})
        problem = _restore_problem(stored["problem"])
        return SharedRead(**stored | {"answer": answer, "problem": problem})
    except (KeyError, TypeError):
        return SharedRead()


def _restore_problem(stored: Any) -> Problem | None:
    return Problem(**stored) if stored else None


def _load(path: Path) -> Any:
    with contextlib.suppress(FileError):
        return read_json(path)
    return {}


def _store(path: Path, content: object) -> None:
    with contextlib.suppress(OSError):
        path.touch(0o600)
        path.write_bytes(orjson.dumps(content))
