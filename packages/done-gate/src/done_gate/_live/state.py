"""What the gate keeps between hooks, in files beside a session's ledger."""

import dataclasses
import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from hook_core.files import FileError, read_json
from hook_core.ledger import Session


@dataclass(slots=True)
class OpenLine:
    """A command line with a check in it, which has started and whose end is not yet recorded."""

    cwd: str = ""
    writes: bool = False
    exact: bool = False
    """`done-gate probe` ran inside it, and recorded the probe itself."""
    line: str = ""
    """Masked. This and the rest are kept only for a line that goes on in the background."""
    task: str = ""
    file: str = ""


@dataclass(slots=True)
class State:
    offset: int = 0
    """The ledger's length at the last fingerprint."""
    taken: float = 0.0
    prompts: list[int] = field(default_factory=list)
    """The ledger's length at the user's last two prompts."""
    roots: list[str] = field(default_factory=list)
    """The trees that are fingerprinted, the most recently used first."""
    given_up: list[str] = field(default_factory=list)
    """Those that were too slow or too large."""
    heads: dict[str, str] = field(default_factory=dict)
    """Each tree's HEAD when the user last spoke."""
    parts: list[str] = field(default_factory=list)
    """Those that have a row."""
    recorded: list[str] = field(default_factory=list)
    """The last calls whose changes were all taken as they ended."""
    open: dict[str, OpenLine] = field(default_factory=dict)


def load_state(session: Session) -> State:
    """A file that is not as we wrote it counts as none."""
    stored = load(session.folder / "gate.json")
    try:
        lines = {call: _open_line(each) for call, each in stored.pop("open", {}).items()}
        return State(**stored, open=lines)
    except (TypeError, AttributeError):
        return State()


def _open_line(stored: dict[str, Any]) -> OpenLine:
    return OpenLine(**{key: value for key, value in stored.items() if value is not None})


def save_state(session: Session, state: State) -> None:
    store(session.folder / "gate.json", dataclasses.asdict(state))


def tree_file(session: Session, root: str) -> Path:
    """Holds a tree's last fingerprint. While it exists, changes there come from fingerprints."""
    return session.folder / f"content-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}.json"


def load(path: Path) -> dict[str, Any]:
    try:
        return read_json(path)
    except FileError:
        return {}


def store(path: Path, content: object) -> None:
    draft = path.with_suffix(".draft")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(orjson.dumps(content))
    draft.replace(path)
