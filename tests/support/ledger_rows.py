"""Ledger rows as they are stored, for building a session without running one."""

import itertools
import json
import os
import time

from hook_core.ledger import note_client
from hook_core.snapshot import Snapshot, blob_name

START = {"kind": "session", "state": "start", "project": "/p"}
PROMPT = {"kind": "turn", "state": "start"}
STOP = {"kind": "turn", "state": "end"}
SEEN = {"kind": "seen"}
_ids = itertools.count()


def prompt(text):
    return PROMPT | {"excerpt": text}


def stop(**fields):
    return STOP | fields


def ended(reason):
    return {"kind": "session", "state": "end", "reason": reason}


def judged(receipt, verdict="pass", line="", **fields):
    stored = {"state": receipt, "line": line or receipt}
    return {"kind": "verdict", "verdict": verdict, "receipt": stored, **fields}


def pull(verdict, **fields):
    url = "https://github.com/o/r/pull/7"
    return {"kind": "pr", "url": url, "number": 7, "verdict": verdict, **fields}


def ask(request="a", tool="Bash", **fields):
    return {"kind": "ask", "request": request, "tool": tool, "key": request, **fields}


def ran(subject, tool="Bash", ground="allow-rule", **fields):
    """A call and its result."""
    shared = {"id": f"call{next(_ids)}", "tool": tool, **fields}
    call = {"kind": "call", "subject": subject, "outcome": "allow", "ground": ground}
    return [call | shared, {"kind": "result", "ok": True} | shared]


def denied(subject, **fields):
    call, _ = ran(subject, ground="deny-rule", **fields)
    return call | {"outcome": "deny", "hook": "deny"}


def timed(rows, start=10, step=2):
    """The rows, each later than the last. A row may be a list of rows."""
    flat = [row for each in rows for row in (each if isinstance(each, list) else [each])]
    return [row | {"at": start + step * number} for number, row in enumerate(flat)]


def write_session(session, rows, live=True):
    """Store timed rows. A live session has this process for its client."""
    session.folder.mkdir(parents=True, exist_ok=True)
    session.ledger.write_text("".join(json.dumps(row) + "\n" for row in rows))
    os.utime(session.ledger, (rows[-1]["at"], rows[-1]["at"]))
    if live:
        note_client(session, str(os.getpid()))


def write_code(root, files):
    """A checkout of empty files in folders of twenty, listed as a snapshot lists it."""
    folders = {"": {}}
    for number in range(files):
        path = root / f"part{number // 20}/file{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        folders.setdefault(path.parent.name, {})[path.name] = blob_name(b"")[:12]
    return folders


def save_snapshot(session, root, folders):
    """Of code that no check has to read again. Returns the name for a verdict's row."""
    session.folder.mkdir(parents=True, exist_ok=True)
    return Snapshot(time.time() + 1, {str(root): folders}, [".py"], []).save(session)
