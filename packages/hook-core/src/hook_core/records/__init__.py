"""The ledger's rows as frozen records: the contract between the packages.

Each writer has a module of its own: `core`, `panel`, `gate` and `monitor`. A new kind of row is
one class in its writer's module. A reader names the types that it wants, and gets no others:

    write(session, TurnRow(state="end"))
    for row in read(session, CallRow, ResultRow): ...
"""

from hook_core.records._codec import Record, decode, decoder, encode, read, read_since, write
from hook_core.records._pairing import PAIRED, Attempt, Pairing, pair

__all__ = [
    "PAIRED",
    "Attempt",
    "Pairing",
    "Record",
    "decode",
    "decoder",
    "encode",
    "pair",
    "read",
    "read_since",
    "write",
]
