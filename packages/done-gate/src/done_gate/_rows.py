"""Facts and endings as ledger rows, and back."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from done_gate._events import (
    Change,
    Ending,
    Fact,
    Judged,
    Probe,
    Prompt,
    PullRequest,
    Shipped,
    Unseen,
)
from hook_core.ledger import Row, Session
from hook_core.records import decode, write
from hook_core.records.gate import FactRow, PartRow

_STORED: tuple[type[Fact], ...] = (
    Prompt,
    PartRow,
    Probe,
    Change,
    Shipped,
    Unseen,
    PullRequest,
    Judged,
)
KINDS_STORED = tuple(each.KIND for each in _STORED)


def append(session: Session, fact: Fact, agent: str = "") -> None:
    write(session, replace(fact, agent=agent) if isinstance(fact, FactRow) else fact)


def facts_of(rows: Iterable[Row]) -> list[Fact]:
    """In the ledger's order."""
    return list(decode(rows, *_STORED))


def in_order(facts: list[Fact]) -> list[Fact]:
    """With each change that was noticed late moved ahead of the call that followed it."""
    first_of_call: dict[str, int] = {}
    moved_to: dict[int, list[Fact]] = defaultdict(list)
    staying = []
    for place, fact in enumerate(facts):
        if isinstance(fact, Probe | Shipped | Unseen) and fact.call:
            first_of_call.setdefault(fact.call, place)
        if isinstance(fact, Change) and fact.ahead_of in first_of_call:
            moved_to[first_of_call[fact.ahead_of]].append(fact)
        else:
            staying.append((place, fact))
    return [each for place, fact in staying for each in (*moved_to.get(place, ()), fact)]


def stored_ending(ending: Ending, verdict: str) -> Judged:
    """What a verdict's row keeps of the ending, so that it can be judged again."""
    return Judged(
        at=ending.at,
        verdict=verdict,
        prompt_id=ending.prompt_id,
        claims=ending.claims,
        admits=ending.admits,
        checkout=ending.checkout,
        forbidden=ending.forbidden,
        mentioned=ending.mentioned,
        weakenings=ending.weakenings,
    )


def ending_of(row: Judged) -> Ending:
    return Ending(
        at=row.at,
        prompt_id=row.prompt_id,
        claims=row.claims,
        admits=row.admits,
        checkout=row.checkout,
        forbidden=row.forbidden,
        mentioned=row.mentioned,
        weakenings=row.weakenings,
    )
