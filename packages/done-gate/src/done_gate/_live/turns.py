"""The start of a turn, and its ending."""

import time
from dataclasses import replace

from done_gate._calls import prompt_of
from done_gate._claims import read_message
from done_gate._events import ACTIONS, Ending, Judged
from done_gate._gate.ending import admissions_of
from done_gate._gate.verdict import Verdict, judge
from done_gate._live.calls import settle_background
from done_gate._live.catching_up import caught_up
from done_gate._live.checkout import checkout_of, commits_of
from done_gate._live.hindsight import with_hindsight
from done_gate._live.snapshots import save_snapshot
from done_gate._live.tracker import Tracker
from done_gate._receipt.evidence import Evidence, latest
from done_gate._receipt.journal import Journal
from done_gate._receipt.receipt import NOTHING_YET, Receipt, is_a_problem, receipt_of
from done_gate._rows import append, stored_ending
from done_gate._settings import load_settings
from hook_core.calls import ended_tasks
from hook_core.display import visible
from hook_core.hooks import Event, Reply
from hook_core.masking import mask
from hook_core.monitoring import await_fresh_pulls
from hook_core.records import write
from hook_core.records.monitor import PullNoticedRow, PullRow

_PATIENCE = 5.0
_MOST_STALE = 50


def open_turn(event: Event) -> Reply | None:
    settings = load_settings(event.env.project_dir, event.env)
    prompt = prompt_of(event.prompt, event.prompt_id)
    try:
        if settings.mode != "off":
            with Tracker.held(event.env, event.session, settings) as tracker:
                tracker.record(each.change for each in tracker.changes([event.cwd]))
                for ended in ended_tasks(event.prompt):
                    settle_background(tracker, ended)
                if prompt.human:
                    _note_the_prompt(tracker)
    finally:
        append(event.session, prompt)
    news = [problem for problem in settings.problems if event.session.first_time(problem)]
    return Reply(notice=visible("done-gate: " + "\n".join(news))) if news else None


def _note_the_prompt(tracker: Tracker) -> None:
    state = tracker.state
    state.heads.update((root, now.head) for root, now in tracker.latest.items())
    state.prompts = [*state.prompts[-1:], tracker.ledger_length()]
    # A call that was refused or interrupted gets no event for its end.
    state.open = {call: line for call, line in state.open.items() if line.task}


def awaits_monitor(event: Event) -> bool:
    settings = load_settings(event.env.project_dir, event.env)
    if settings.mode == "off":
        return False
    claimed = {claim.about for claim in read_message(event.last_message).claims}
    needs_github = "ci" in settings.require or not claimed.isdisjoint(("ci", "merge"))
    return needs_github and bool(event.session.rows(PullRow.KIND, PullNoticedRow.KIND))


def close_turn(event: Event) -> Reply | None:
    settings = load_settings(event.env.project_dir, event.env)
    if settings.mode == "off":
        write(event.session, Judged(verdict="pass", summary="The gate is off."))
        return None
    if awaits_monitor(event):
        await_fresh_pulls(event.session, _PATIENCE)
    with (
        Tracker.held(event.env, event.session, settings) as tracker,
        caught_up(event, tracker) as facts,
    ):
        evidence = Evidence(Journal(settings, facts))
        ending = _ending(event, tracker, evidence)
        verdict = judge(evidence, ending)
        if verdict.objections or evidence.failures:
            ending = with_hindsight(ending, verdict, event, tracker, evidence)
            verdict = judge(evidence, ending)
        receipt = receipt_of(evidence, ending.weakenings)
        row = _row(ending, verdict, tracker, evidence, receipt)
        snapshot = save_snapshot(event.session, tracker, evidence)
        is_recorded = write(event.session, replace(row, snapshot=snapshot))
    # A block that left no record could be repeated without end.
    if verdict.verdict == "block" and is_recorded:
        return Reply("block", visible(verdict.for_agent()))
    return _notice(verdict, receipt, evidence)


def _ending(event: Event, tracker: Tracker, evidence: Evidence) -> Ending:
    reading = read_message(event.last_message)
    ending = Ending(time.time(), event.prompt_id, reading.claims)
    needs_git = any(claim.about in ACTIONS for claim in ending.claims)
    checkout = None
    if needs_git or "ci" in evidence.settings.require:
        checkout = checkout_of(event.cwd, tracker, ending.claims, evidence)
    return ending._replace(
        admits=admissions_of(reading),
        checkout=checkout,
        weakenings=tracker.origins.weakenings(evidence, tracker.tree),
    )


def _row(
    ending: Ending, verdict: Verdict, tracker: Tracker, evidence: Evidence, receipt: Receipt
) -> Judged:
    stale = [run.probe.id for run in latest(evidence.all_runs) if not run.present]
    return replace(
        stored_ending(ending, verdict.verdict),
        verified=receipt.state == "verified",
        summary=verdict.summary or receipt.line,
        receipt=receipt,
        files=tracker.origins.changed_files(evidence, tracker.tree),
        commits=tuple(commits_of(evidence)),
        stale=tuple(stale[-_MOST_STALE:]),
    )


def _notice(verdict: Verdict, receipt: Receipt, evidence: Evidence) -> Reply | None:
    lines = [verdict.for_user()] if verdict.objections else []
    if _is_news(receipt, evidence):
        lines.append(receipt.line)
    return Reply(notice=visible("done-gate: " + "\n".join(lines))) if lines else None


def _is_news(receipt: Receipt, evidence: Evidence) -> bool:
    """Whether to show a receipt. An ending that was sent back showed none."""
    wanted = evidence.settings.receipt
    if wanted == "off" or (wanted == "problems" and not is_a_problem(receipt, evidence)):
        return False
    endings = (row for _, row in reversed(evidence.journal.all(Judged)) if row.verdict != "block")
    last = next((row.receipt for row in endings if row.receipt), NOTHING_YET)
    return mask(receipt.line) != last.line
