"""Doing a call again that the resident took and never answered, without doubling its rows."""

import contextlib
from dataclasses import dataclass, field

from hook_core.ledger import Row, Session, stored_fields

_TAIL_BYTES = 1 << 20
_STAMP_PRECISION = 0.0001


@dataclass(frozen=True, slots=True)
class RedoneSession(Session):
    """A session that leaves out a row which the first attempt has already written."""

    written: list[Row] = field(default_factory=list, compare=False)

    @classmethod
    def since(cls, session: Session, started: float) -> "RedoneSession":
        offset = 0
        with contextlib.suppress(OSError):
            offset = max(session.ledger.stat().st_size - _TAIL_BYTES, 0)
        rows, _ = session.rows_since(offset)
        return cls(session.folder, [r for r in rows if r["at"] >= started - _STAMP_PRECISION])

    def append(self, kind: str, /, **fields: object) -> bool:
        wanted = {"kind": kind, **stored_fields(fields)}
        for row in self.written:
            if wanted == {key: value for key, value in row.items() if key not in ("v", "at")}:
                self.written.remove(row)
                return True
        return Session.append(self, kind, **fields)
