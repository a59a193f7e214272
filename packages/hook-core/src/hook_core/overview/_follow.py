"""Keeping up with sessions as their ledgers grow."""

import contextlib
import os
import time

from hook_core._process import is_running
from hook_core.environment import Environment
from hook_core.ledger import Session, rows_with_ends, sessions
from hook_core.overview._facts import Phase
from hook_core.overview._fold import SessionFold
from hook_core.overview._listening import Listener
from hook_core.overview._outdated import Lookout, outdated
from hook_core.overview._summary import State, Summary, by_need
from hook_core.records import write
from hook_core.records.core import SeenRow

_SECONDS_BETWEEN_SCANS = 15
_SECONDS_A_NEED_STAYS = 86400


def mark_seen(session: Session) -> bool:
    """End the session's present need, unless that is a prompt. False if the disk refused."""
    return write(session, SeenRow(client_gone=session.lost_its_client()))


class Follower:
    """Keeps up with one session. A `read` that finds nothing new does not open the ledger."""

    def __init__(self, session: Session, lookout: Lookout | None = None) -> None:
        self._session = session
        self._lookout = lookout or Lookout()
        self._ledger = str(session.ledger)
        self._fold = self._new_fold()
        self._offset = 0
        self._listener = Listener(self._fold)
        self._pid: int | None = None
        self._recorded: Summary | None = None
        """By the ledger alone."""
        self._doubt = ""
        self._summary: Summary | None = None

    def read(self) -> Summary:
        if self._recorded is None or self._may_have_changed(self._recorded):
            self._recorded, self._summary = self._catch_up(), None
        snapshot, project = self._snapshot, self._recorded.project
        doubt = self._lookout.doubt(self._session, snapshot, project) if snapshot else ""
        if self._summary is None or doubt != self._doubt:
            self._summary, self._doubt = outdated(self._recorded, doubt), doubt
        return self._summary

    def has_run(self, request: str) -> bool:
        """Whether this wait ended because its call started, as of the last `read`."""
        attempt = self._fold.pairing.of_request(request)
        return attempt is not None and attempt.started

    @property
    def _snapshot(self) -> str:
        facts = self._fold.facts
        return facts.snapshot if facts.receipt else ""

    def _new_fold(self) -> SessionFold:
        return SessionFold()

    def _may_have_changed(self, last: Summary) -> bool:
        if last.waiting or (self._pid and not is_running(self._pid)):
            return True
        try:
            has_grown = os.stat(self._ledger).st_size != self._offset
        except OSError:
            return False
        return has_grown or self._listener.hear_interruption()

    def _catch_up(self) -> Summary:
        # Asked first, so that a client's last rows are read before it is taken for gone.
        self._pid, is_gone = self._session.client_pid(), self._session.lost_its_client()
        for row, end in rows_with_ends(self._session.ledger, self._offset):
            self._offset = end
            if row:
                self._fold.take(row)
        self._listener.hear_answers()
        self._listener.hear_interruption()
        if is_gone:
            self._fold.client_gone()
        is_over = self._fold.facts.phase == Phase.ENDED
        return self._fold.summary(self._session.id, None if is_over else self._pid)


class Overview:
    """Keeps up with every live session, and for a day with those that ended with a need."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._folder = str(env.state_dir / "sessions")
        self._followers: dict[Session, Follower] = {}
        self._lookout = Lookout()
        self._scanned: tuple[int, float] | None = None
        self._settled: dict[Session, float] = {}
        """Ended sessions with nothing to show, and when each was last active."""

    def read(self) -> list[Summary]:
        """In the order of `by_need`."""
        self._scan()
        found = (follower.read() for follower in self._followers.values())
        return sorted(filter(_is_shown, found), key=by_need)

    def _scan(self) -> None:
        """Listing a month of sessions is the costly part, so it is done when one is added, and
        now and then for one that was resumed."""
        try:
            changed = os.stat(self._folder).st_mtime_ns
        except OSError:
            self._followers = {}
            return
        stamp = (changed, time.monotonic() // _SECONDS_BETWEEN_SCANS)
        if stamp == self._scanned:
            return
        self._scanned = stamp
        before, self._followers = self._followers, {}
        settled, self._settled = self._settled, {}
        for session in sessions(self._env):
            active_at = session.last_active()
            known = before.get(session)
            follower = known or Follower(session, self._lookout)
            if known and known.read().client_pid:
                self._followers[session] = known
            elif settled.get(session) != active_at and _is_worth_following(session, follower):
                self._followers[session] = follower
            else:
                self._settled[session] = active_at
        self._lookout.keep_only({each._snapshot for each in self._followers.values()})


def _is_shown(summary: Summary) -> bool:
    has_begun = summary.active_at > 0
    return has_begun and (summary.state != State.ENDED or summary.needs is not None)


def _is_worth_following(session: Session, follower: Follower) -> bool:
    active_at = session.last_active()
    quiet_for = time.time() - active_at
    # A folder that was only just made is about to be live.
    if not active_at or session.is_live():
        return True
    if quiet_for > _SECONDS_A_NEED_STAYS:
        return False
    return _has_a_need(session, follower)


def _has_a_need(session: Session, follower: Follower) -> bool:
    """Of an ended session. A no is noted with the ledger's size, to spare the next reader."""
    note, size = session.folder / "settled", b""
    with contextlib.suppress(OSError):
        size = b"%d" % session.ledger.stat().st_size
        if note.read_bytes() == size:
            return False
    if follower.read().needs:
        return True
    with contextlib.suppress(OSError):
        note.touch(0o600)
        note.write_bytes(size)
    return False
