"""Facts as ledger rows, and back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from done_gate._events import (
    Change,
    Checkout,
    Claim,
    Denied,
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

_Record = TypeVar("_Record", bound=Fact | Claim | Checkout)

_TYPES: dict[str, type[Fact]] = {
    "prompt": Prompt,
    "probe": Probe,
    "change": Change,
    "shipped": Shipped,
    "unseen": Unseen,
    "denied": Denied,
    "pr": PullRequest,
    "verdict": Judged,
}
_KINDS = {record: kind for kind, record in _TYPES.items()}


def append(session: Session, fact: Fact, **more: object) -> None:
    """A fact with a time of its own happened before it was noticed, and is sorted by that time."""
    fields = fact._asdict()
    session.append(_KINDS[type(fact)], when=fields.pop("at") or None, **fields, **more)


def in_order(rows: Iterable[Row]) -> list[Row]:
    return sorted((row for row in rows if row["kind"] in _TYPES), key=_time)


def with_denials(rows: Sequence[Row]) -> list[Row]:
    """A command that was called and has no result was refused, by a rule or by the user."""
    finished = {str(row.get("id")) for row in rows if row["kind"] == "result"}
    return [
        {"kind": "denied", "at": row["at"], "command": row.get("subject")}
        if row["kind"] == "call"
        and row.get("tool") == "Bash"
        and str(row.get("id")) not in finished
        else row
        for row in rows
    ]


def fact_of(row: Row) -> Fact:
    return _record(_TYPES[row["kind"]], {**row, "at": _time(row)})


def facts_of(rows: Sequence[Row]) -> list[Fact]:
    return [fact_of(row) for row in in_order(with_denials(rows))]


def ending_fields(ending: Ending) -> dict[str, object]:
    """What a verdict's row keeps of the ending, so that it can be judged again."""
    return {
        "prompt_id": ending.prompt_id,
        "claims": [claim._asdict() for claim in ending.claims],
        "admits": ending.admits,
        "checkout": ending.checkout._asdict() if ending.checkout else None,
        "forbidden": ending.forbidden or None,
    }


def ending_of(row: Row) -> Ending:
    claims, checkout = row.get("claims"), row.get("checkout")
    claims = claims if isinstance(claims, list) else []
    return Ending(
        at=_time(row),
        prompt_id=str(row.get("prompt_id", "")),
        claims=tuple(_record(Claim, claim) for claim in claims if isinstance(claim, dict)),
        admits=_texts(row.get("admits")),
        checkout=_record(Checkout, checkout) if isinstance(checkout, dict) else None,
        forbidden=_texts(row.get("forbidden")),
    )


def _time(row: Row) -> float:
    when = row.get("when")
    return float(when if isinstance(when, int | float) else row["at"])


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(str, value)) if isinstance(value, list) else ()


def _record(record: type[_Record], row: Mapping[str, Any]) -> _Record:
    """A field that is missing or of another type takes its default."""
    values: dict[str, Any] = {}
    for name, default in record._field_defaults.items():
        value = _texts(row.get(name)) if default == () else row.get(name)
        values[name] = value if type(value) is type(default) else default
    return record(**values)
