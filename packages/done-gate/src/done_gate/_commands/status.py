"""`done-gate status`: a session's evidence, against the working tree as it is now."""

import dataclasses
from typing import NamedTuple

from rich.text import Text

from done_gate._commands.session import find_session, project_of
from done_gate._commands.timeline import STYLES, clock, safe
from done_gate._events import KINDS, Fact, Judged, Kind, Probe
from done_gate._live.tracker import Tracker
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.journal import Journal
from done_gate._receipt.receipt import Receipt, receipt_of
from done_gate._receipt.words import listed
from done_gate._rows import facts_of, in_order
from done_gate._settings import Settings, load_settings
from hook_core.cli import console, print_json
from hook_core.environment import Environment
from hook_core.ledger import Session

_NO_SESSION = (
    "No session has run in this folder. Run `done-gate install` and start Claude Code, "
    "or record a check with `done-gate probe -- CMD`."
)
_RECEIPT_STYLES = {"verified": "green", "failing": "red", "unchanged": "dim"}


class _LastProbe(NamedTuple):
    probe: Probe
    changed: list[str]
    """The files that have changed since, and bear on it."""


class _Status(NamedTuple):
    session: str
    project: str
    settings: Settings
    receipt: Receipt
    probes: dict[Kind, _LastProbe | None]
    last_ending: Judged | None


def show_status(wanted: str | None, *, as_json: bool) -> None:
    env = Environment.current()
    session = find_session(env, wanted)
    status = _status(session, env) if session and session.ledger.exists() else None
    if as_json:
        print_json(_as_json(status) if status else {"session": None})
    elif status:
        _print(status)
    else:
        console().print(_NO_SESSION)


def _status(session: Session, env: Environment) -> _Status:
    project = project_of(session) or env.project_dir
    settings = load_settings(project, env)
    in_project = dataclasses.replace(env, cwd=project)
    tracker = Tracker(in_project, session, settings)
    facts: list[Fact] = in_order(facts_of(session.rows()))
    for change in tracker.pending(project):
        facts += [*tracker.new_parts(change), change]
    evidence = Evidence(Journal(settings, facts))
    receipt = receipt_of(evidence, tracker.origins.weakenings(evidence, tracker.tree))
    probes = {kind: _last_probe(kind, evidence) for kind in KINDS}
    last_ending = next((row for _, row in reversed(evidence.journal.all(Judged))), None)
    return _Status(session.id, str(project), settings, receipt, probes, last_ending)


def _last_probe(kind: Kind, evidence: Evidence) -> _LastProbe | None:
    probes = [pair for pair in evidence.journal.all(Probe) if pair[1].check == kind]
    if not probes:
        return None
    place, probe = probes[-1]
    run = next((run for run in evidence.all_runs if run.place == place), None)
    changes = evidence.stale_by(run) if run else evidence.since(place)
    names = {evidence.settings.relative(each.path) or "files not named" for each in changes}
    return _LastProbe(probe, sorted(names))


def _as_json(status: _Status) -> dict[str, object]:
    ending = status.last_ending
    return {
        "session": status.session,
        "project": status.project,
        "mode": status.settings.mode,
        "verified": status.receipt.state == "verified",
        "summary": status.receipt.line,
        "receipt": dataclasses.asdict(status.receipt),
        "probes": {kind: last and _probe_as_json(last) for kind, last in status.probes.items()},
        "required": status.settings.require,
        "last_ending": ending
        and {"at": ending.at, "verdict": ending.verdict, "summary": ending.summary},
        "problems": status.settings.problems,
    }


def _probe_as_json(last: _LastProbe) -> dict[str, object]:
    shown = {
        key: getattr(last.probe, key) for key in ("at", "command", "scope", "outcome", "detail")
    }
    return shown | {"fresh": not last.changed, "changed": last.changed}


def _print(status: _Status) -> None:
    say, settings = console().print, status.settings
    say(Text(safe(f"Session {status.session} in {status.project}"), "bold"))
    say(Text(safe(status.receipt.line) + "\n", _RECEIPT_STYLES.get(status.receipt.state, "yellow")))
    for kind, last in status.probes.items():
        if last is None:
            required = ", required" if kind in settings.require else ""
            say(Text(f"  {kind:<6} not run{required}", "dim"))
            continue
        say(_probe_line(last))
        if last.changed:
            say(Text(f"{'':9}changed since: {safe(listed(last.changed, 8))}"))
    if ending := status.last_ending:
        told = safe(f"{ending.verdict}. {ending.summary}")
        say(Text(f"\nLast ending, {clock(ending.at)}: {told}"))
    if settings.mode != "block":
        say(f'The settings put the gate in "{settings.mode}" mode.')
    for problem in settings.problems:
        say(Text(safe(problem), "red"))


def _probe_line(last: _LastProbe) -> Text:
    probe = last.probe
    return Text.assemble(
        f"  {probe.check:<6}",
        (f" {probe.outcome:<8}", STYLES.get(probe.outcome, "yellow")),
        ("stale", "yellow") if last.changed else ("fresh", "green"),
        (f"  {clock(probe.at)}  ", "dim"),
        safe(probe.command, 100),
        " (a part)" if probe.scope == "part" else "",
    )
