"""Reading JSON lines from a file of any size and state."""

import codecs
import re
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

LONGEST_ROW = 16 << 20


@dataclass(slots=True)
class Tally:
    """The rows that were passed over."""

    torn: int = 0
    unknown: int = 0
    huge: int = 0

    def add(self, other: "Tally") -> None:
        self.torn += other.torn
        self.unknown += other.unknown
        self.huge += other.huge


def json_rows(path: Path, tally: Tally) -> Generator[dict[str, Any], None, None]:
    with path.open("rb", buffering=1 << 18) as file:
        while line := file.readline(LONGEST_ROW):
            if len(line) == LONGEST_ROW:
                tally.huge += 1
                while line and not line.endswith(b"\n"):
                    line = file.readline(1 << 20)
            elif isinstance(row := _parsed(line), dict):
                yield row
            elif line.strip():
                tally.torn += 1


def _parsed(line: bytes) -> object:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        pass
    # The client cuts long text between the halves of a surrogate pair, which orjson refuses.
    try:
        return orjson.loads(_SURROGATE.sub(rb"\\ufffd", line.removeprefix(codecs.BOM_UTF8)))
    except orjson.JSONDecodeError:
        return None


_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")
