"""`panel-app --demo`: sample sessions and cards in a scratch home, with no port and no lock."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import orjson

from hook_core.environment import Environment
from hook_core.hooks import Event
from hook_core.ledger import Session
from hook_core.permissions import ToolCall, judge
from hook_core.records import Record, encode, write
from hook_core.records.core import SessionRow, TurnRow
from hook_core.records.panel import DecisionRow, ask_row
from panel_app._demo.samples import ALLOWED, BRANCHES, SAMPLES, Prompt, Sample
from panel_app._hook.request import build_request
from panel_app._model.panel import Panel
from panel_app._start import watching

_MINUTES_OF_A_TURN = 9


@contextlib.contextmanager
def demo_panel() -> Iterator[Panel]:
    with tempfile.TemporaryDirectory(prefix="claudenext-demo-") as folder:
        home = Path(folder).resolve()
        _furnish(home)
        panel = Panel(_environment(home, ""))
        for number, sample in enumerate(SAMPLES):
            env = _environment(home, sample.project)
            session = Session.of(env, f"demo-{number}")
            _write_history(session, sample, env)
            for prompt in sample.prompts:
                _ask(panel, session, prompt, env)
        with watching(panel):
            yield panel


def _environment(home: Path, project: str) -> Environment:
    return Environment({"HOME": str(home)}, home / project, home / "managed")


def _furnish(home: Path) -> None:
    for project, branch in BRANCHES.items():
        (home / project / ".git").mkdir(parents=True)
        (home / project / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_bytes(orjson.dumps({"permissions": {"allow": ALLOWED}}))


def _write_history(session: Session, sample: Sample, env: Environment) -> None:
    began = sample.minutes_ago + _MINUTES_OF_A_TURN
    _backdate(session, SessionRow(project=str(env.cwd)), began)
    _backdate(session, TurnRow(title=sample.title, excerpt=sample.asked), began)
    for record in sample.since_then:
        _backdate(session, record, sample.minutes_ago)
    (session.folder / "client.pid").write_text(str(os.getpid()))


def _backdate(session: Session, record: Record, minutes: int) -> None:
    session.append(record.KIND, at=time.time() - minutes * 60, **encode(record))


def _ask(panel: Panel, session: Session, prompt: Prompt, env: Environment) -> None:
    payload = {"session_id": session.id}
    event = Event("PermissionRequest", env, session, env.cwd, payload, prompt.tool, prompt.input)
    ask = ask_row(event, card=True)
    write(session, ask)
    call = ToolCall.of(event)

    def answered() -> None:
        write(session, DecisionRow(request=ask.request, closed=True))

    panel.admit(build_request(event, call, judge(call, env)), answered)
