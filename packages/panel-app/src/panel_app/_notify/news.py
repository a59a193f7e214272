"""What is worth telling about sessions, as they are now. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hook_core.overview import State, Summary
from hook_core.records.monitor import PullRow
from panel_app._notify.settings import Settings, digest

_FATES = ("merged", "merged-failing", "failing", "conflict")


@dataclass(frozen=True, slots=True)
class News:
    """One thing to tell. It holds for as long as `news_of` goes on giving it."""

    kind: str
    """One of `settings.KINDS`."""
    key: str
    """The same for this piece in every process, and for no other."""
    since: float
    session: Summary
    pull: PullRow | None = None


def news_of(sessions: Iterable[Summary], settings: Settings) -> list[News]:
    """The pieces that the person has asked for. A pull request is told of once, whoever has it."""
    pieces: dict[str, News] = {}
    for session in sessions:
        for piece in (*_of_need(session), *_of_ending(session, settings), *_of_pulls(session)):
            if piece.kind in settings.on:
                pieces.setdefault(piece.key, piece)
    return list(pieces.values())


def _of_need(session: Summary) -> Iterator[News]:
    if session.needs:
        yield _of_session(session, session.needs.value, session.need_since)


def _of_ending(session: Summary, settings: Settings) -> Iterator[News]:
    is_unseen = session.ended_at > session.seen_at
    if not is_unseen or session.state == State.WORKING:  # Its subagents go on.
        return
    if session.turn_seconds > settings.long_turn_seconds:
        yield _of_session(session, "finished", session.ended_at)
    if session.offer:
        yield _of_session(session, "offer", session.ended_at)


def _of_session(session: Summary, kind: str, since: float) -> News:
    return News(kind, digest(f"{session.id} {kind} {since}"), since, session)


def _of_pulls(session: Summary) -> Iterator[News]:
    for pull, since in zip(session.pull_requests, session.pulls_since, strict=True):
        if pull.verdict in _FATES and since > session.seen_at:
            name = pull.url or f"{pull.repo} {pull.branch}"
            # A merge moves `sha` on to the merge commit, and is still one merge.
            commit = "" if pull.verdict == "merged" else pull.sha
            yield News("pull", digest(f"{name} {pull.verdict} {commit}"), since, session, pull)
