"""News in words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hook_core.display import one_line
from hook_core.masking import mask
from hook_core.overview import Need, pull_words
from panel_app._model.message import Message
from panel_app._model.place import locate
from panel_app._model.prose import without_marks
from panel_app._notify.news import News

_MOST_SESSIONS = 8
_LONGEST_LINE = 200
_LONGEST_IN_LIST = 100
_RECEIPT_WORDS = {
    "failing": "Its checks are failing",
    "running": "Its checks are still running",
    "verified": "Its code is verified",
    "partial": "Its checks are only partial",
    "unchecked": "Its code is unchecked",
    "unchanged": "Its code is unchanged",
}
"""A receipt's state, for someone who has only the notification before them."""


def compose(news: Sequence[News], home: Path, *, details: bool) -> Message:
    """One message for all. Without `details` it has the project's name, and our own words."""
    by_session: dict[str, list[News]] = {}
    for piece in news:
        by_session.setdefault(piece.session.id, []).append(piece)
    stories = list(by_session.values())
    if len(stories) > 1:
        return _of_several(stories, home, details)
    [story] = stories
    lines = [*_detailed(story)] if details else [*_plain(story)]
    body = "\n".join(_shown(line, _LONGEST_LINE) for line in dict.fromkeys(lines) if line)
    return Message(_headline(story, home), body or _hint(story), story[0].session.id)


def _of_several(stories: list[list[News]], home: Path, details: bool) -> Message:
    lines = []
    for story in stories[:_MOST_SESSIONS]:
        title = _shown(story[0].session.title, _LONGEST_IN_LIST) if details else ""
        lines.append(" · ".join(filter(None, (_headline(story, home), title, *_plain(story)))))
    if len(stories) > _MOST_SESSIONS:
        lines.append(f"and {len(stories) - _MOST_SESSIONS} more")
    return Message(f"News from {len(stories)} sessions", "\n".join(lines))


def _headline(story: list[News], home: Path) -> str:
    """As in `shop needs permission`, `shop finished` or `shop: #7 merged`."""
    session = story[0].session
    headline = mask(locate(session.project, session.project, home).project)
    if any(piece.pull is None for piece in story):
        headline += f" {session.label}" if session.needs else " finished"
    pulls = ", ".join(pull_words(piece.pull) for piece in story if piece.pull)
    return f"{headline}: {pulls}" if pulls else headline


def _plain(story: list[News]) -> Iterator[str]:
    if receipt := story[0].session.receipt:
        yield _RECEIPT_WORDS.get(receipt.state, _RECEIPT_WORDS["unchecked"])


def _detailed(story: list[News]) -> Iterator[str]:
    session = story[0].session
    yield session.title
    is_a_question = session.needs == Need.ANSWER
    yield without_marks(session.need_detail) if is_a_question else session.need_detail
    if not session.needs:
        yield without_marks(session.offer)
    if session.receipt:
        yield session.receipt.line
    for piece in story:
        if piece.pull:
            yield piece.pull.title
            yield piece.pull.url
        elif not session.needs:
            yield without_marks(session.last_words)


def _hint(story: list[News]) -> str:
    """Many services refuse a message with no body."""
    return "It waits for you." if story[0].session.needs else "There is more in claudenext status."


def _shown(text: str, longest: int) -> str:
    return one_line(mask(text), longest)  # Masked first: a cut could hide a secret's form.
