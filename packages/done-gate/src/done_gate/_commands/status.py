"""`done-gate status`: a session's evidence, against the working tree as it is now."""

from typing import Any

from rich.text import Text

from done_gate._commands.session import find_session, project_of
from done_gate._commands.timeline import STYLES, clock, safe
from done_gate._events import KINDS, Kind
from done_gate._gate.evidence import Evidence
from done_gate._gate.verdict import standing
from done_gate._live.tracker import Tracker
from done_gate._rows import facts_of
from done_gate._settings import load_settings
from hook_core.cli import console, print_json
from hook_core.environment import Environment

_NO_SESSION = (
    "No session has run in this folder. Run `done-gate install` and start Claude Code, "
    "or record a check with `done-gate probe -- CMD`."
)


def show_status(wanted: str | None, *, as_json: bool) -> None:
    env = Environment.current()
    session = find_session(env, wanted)
    if session is None or not session.ledger.exists():
        print_json({"session": None}) if as_json else console().print(_NO_SESSION)
        return
    project = project_of(session) or env.project_dir
    settings = load_settings(project)
    rows = session.rows()
    pending = Tracker(env, session, settings).differences(project, keep=False)
    facts = [*facts_of(rows), *pending]
    evidence = Evidence(facts, settings)
    verified, summary = standing(evidence)
    last = next((row for row in reversed(rows) if row["kind"] == "verdict"), None)
    report = {
        "session": session.id,
        "project": str(project),
        "mode": settings.mode,
        "verified": verified,
        "summary": summary,
        "probes": {kind: _last_probe(kind, evidence) for kind in KINDS},
        "required": settings.require,
        "last_ending": last and {key: last.get(key) for key in ("at", "verdict", "summary")},
        "problems": settings.problems,
    }
    print_json(report) if as_json else _print(report)


def _last_probe(kind: Kind, evidence: Evidence) -> dict[str, Any] | None:
    placed = next((pair for pair in reversed(evidence.probes) if pair[1].check == kind), None)
    if placed is None:
        return None
    sure, possible = evidence.staleness(placed, kind)
    changed = {evidence.settings.relative(c.path) or "files not named" for c in sure + possible}
    shown = ("at", "command", "scope", "outcome", "detail")
    return {key: getattr(placed[1], key) for key in shown} | {
        "fresh": not changed,
        "changed": sorted(changed),
    }


def _print(report: dict[str, Any]) -> None:
    say = console().print
    say(Text(safe(f"Session {report['session']} in {report['project']}"), "bold"))
    say(Text(safe(report["summary"]) + "\n", "green" if report["verified"] else "yellow"))
    for kind, probe in report["probes"].items():
        label = f"  {kind:<6}"
        if probe is None:
            say(Text(f"{label} not run" + ", required" * (kind in report["required"]), "dim"))
            continue
        outcome = (f" {probe['outcome']:<8}", STYLES.get(probe["outcome"], "yellow"))
        fresh = ("fresh", "green") if probe["fresh"] else ("stale", "yellow")
        command = safe(probe["command"], 100) + " (a part)" * (probe["scope"] == "part")
        say(Text.assemble(label, outcome, fresh, (f"  {clock(probe['at'])}  ", "dim"), command))
        if changed := probe["changed"]:
            more = f" and {len(changed) - 8} more" if len(changed) > 8 else ""
            say(f"{'':9}changed since: {safe(', '.join(changed[:8]))}{more}")
    if ending := report["last_ending"]:
        say(
            f"\nLast ending, {clock(ending['at'])}: "
            + safe(f"{ending['verdict']}. {ending['summary']}")
        )
    if report["mode"] != "block":
        say(f'This project sets the gate to "{report["mode"]}".')
    for problem in report["problems"]:
        say(Text(safe(problem), "red"))
