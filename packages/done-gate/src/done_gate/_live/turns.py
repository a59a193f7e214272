"""The start of a turn, and its ending."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from done_gate._calls import notices_in, prompt_of
from done_gate._changes.fingerprint import GitError, Tree
from done_gate._claims.admissions import admissions_in
from done_gate._claims.message import claims_in
from done_gate._events import ACTIONS, Change, Checkout, Claim, Ending, Fact
from done_gate._gate.evidence import Evidence
from done_gate._gate.verdict import judge, standing
from done_gate._live.calls import record, settle_background
from done_gate._live.tracker import Tracker, root_of
from done_gate._rows import ending_fields, facts_of
from done_gate._settings import Settings, load_settings
from hook_core.display import visible
from hook_core.hooks import Event, Reply
from hook_core.ledger import Row
from hook_core.permissions import Outcome, ToolCall
from hook_core.permissions import judge as judge_call

_PATIENCE = 5.0
_FINAL = ("merged", "closed")
_READING = threading.Lock()
"""Ledgers read side by side would finish no sooner, and would swell the resident for good."""


def open_turn(event: Event) -> Reply | None:
    settings = load_settings(event.env.project_dir)
    text = event.text("prompt")
    prompt = prompt_of(text, event.text("prompt_id"))
    try:
        if settings.mode != "off":
            with Tracker.held(event.env, event.session, settings) as tracker:
                record(event, tracker.own_changes(event.cwd))
                for notice in notices_in(text):
                    settle_background(event, tracker, settings, *notice)
                if prompt.human:
                    tracker.heads.update((root, now.head) for root, now in tracker.latest.items())
                    _forget_refused(tracker)
    finally:
        record(event, [prompt])
    news = [problem for problem in settings.problems if event.session.first_time(problem)]
    return Reply(notice=visible("done-gate: " + "\n".join(news))) if news else None


def _forget_refused(tracker: Tracker) -> None:
    """A call that was refused or interrupted gets no event for its end."""
    for call_id in [key for key, entry in tracker.open.items() if not entry.get("task")]:
        del tracker.open[call_id]


def awaits_monitor(event: Event) -> bool:
    settings = load_settings(event.env.project_dir)
    claimed = {claim.about for claim in claims_in(event.text("last_assistant_message"))}
    needed = claimed & {"ci", "merge"} or ("done" in claimed and "ci" in settings.require)
    return bool(needed and settings.mode != "off" and event.session.rows("pr", "pr-noticed"))


def _await_fresh_rows(event: Event) -> None:
    """gh-monitor answers each Stop with a row for each of its targets."""
    started = time.time()
    # Its hook starts beside this one, and may be the quicker.
    since, offset = started - 1, 0
    latest: dict[tuple[str, str], Row] = {}
    unread: set[str] = set()
    while time.time() < started + _PATIENCE - 0.1:
        rows, offset = event.session.rows_since(offset, "pr", "pr-noticed", "prompt", "result")
        for row in rows:
            url = str(row.get("url") or "").lower()
            if row["kind"] == "pr":
                latest[str(row.get("repo")), str(row.get("branch"))] = row
                unread.discard(url)
            elif row["at"] < started:
                since = max(since, row["at"])
                unread |= {url} - {""}
        fresh = [row for row in latest.values() if row["at"] > since]
        final = [row for row in latest.values() if row.get("verdict") in _FINAL]
        if fresh and not unread and all(row in fresh or row in final for row in latest.values()):
            return
        time.sleep(0.05)


def close_turn(event: Event) -> Reply | None:
    settings = load_settings(event.env.project_dir)
    if settings.mode == "off":
        event.session.append("verdict", verdict="pass", verified=False, summary="The gate is off.")
        return None
    if awaits_monitor(event):
        _await_fresh_rows(event)
    tracker, facts = _catch_up(event, settings)
    message = event.text("last_assistant_message")
    claims, admits = claims_in(message), admissions_in(message)
    checkout = _checkout(event, tracker, claims, facts)
    ending = Ending(time.time(), event.text("prompt_id"), claims, admits, checkout)
    evidence = Evidence(facts, settings)
    verdict = judge(evidence, ending)
    asked = {objection.command for objection in verdict.objections if objection.command}
    if forbidden := tuple(command for command in asked if _is_forbidden(command, event)):
        verdict = judge(evidence, ending := ending._replace(forbidden=forbidden))
    verified, summary = standing(evidence)
    recorded = event.session.append(
        "verdict",
        verdict=verdict.verdict,
        verified=verified,
        summary=verdict.summary or summary,
        **ending_fields(ending),
    )
    # A block that left no record could be repeated without end.
    if verdict.verdict == "block" and recorded:
        return Reply("block", visible(verdict.for_agent()))
    return Reply(notice=visible(verdict.for_user())) if verdict.objections else None


def _catch_up(event: Event, settings: Settings) -> tuple[Tracker, list[Fact]]:
    """Take the last fingerprint. The ledger is read while git looks at the tree."""

    def read(offset: int) -> tuple[list[Fact], int]:
        with _READING:
            rows, end = event.session.rows_since(offset)
            return facts_of(rows), end

    with ThreadPoolExecutor(1) as pool, Tracker.held(event.env, event.session, settings) as tracker:
        reading = pool.submit(read, 0)
        record(event, tracker.own_changes(event.cwd))
        _settle_unannounced(event, tracker, settings)
    earlier, offset = reading.result()
    return tracker, sorted(earlier + read(offset)[0], key=lambda fact: fact.at)


def _settle_unannounced(event: Event, tracker: Tracker, settings: Settings) -> None:
    """An agent that waits for a background command itself gets no notice of its end."""
    tasks = event.payload.get("background_tasks")
    if isinstance(tasks, list):
        running = [task.get("id") for task in tasks if isinstance(task, dict)]
        for task in [entry.get("task") for entry in tracker.open.values()]:
            if task and task not in running:
                settle_background(event, tracker, settings, task, "", None)


def _is_forbidden(command: str, event: Event) -> bool:
    call = ToolCall("Bash", {"command": command}, event.cwd, ToolCall.of(event).mode)
    return judge_call(call, event.env).outcome == Outcome.DENY


def _checkout(
    event: Event, tracker: Tracker, claims: tuple[Claim, ...], facts: list[Fact]
) -> Checkout | None:
    root = root_of(event.cwd)
    asked = any(claim.about in (*ACTIONS, "done") for claim in claims)
    if not asked or (now := tracker.latest.get(root)) is None:
        return None
    tree = Tree(root, event.env.variables)
    changed = {fact.path for fact in facts if isinstance(fact, Change) and fact.by == "edit"}
    shas = [claim.sha for claim in claims if claim.sha]
    with contextlib.suppress(GitError):
        found = (
            tree.git("cat-file", "--batch-check", given="\n".join(shas).encode()) if shas else b""
        )
        return Checkout(
            head=now.head,
            branch=now.branch,
            moved=tracker.heads.get(root) != now.head,
            uncommitted=tuple(p for p in (f"{root}/{n}" for n in now.files) if p in changed)[:20],
            unpushed=not now.head or bool(tree.git("rev-list", "-1", "HEAD", "--not", "--remotes")),
            missing=tuple(sha for sha in shas if f"{sha} missing".encode() in found),
        )
    return None
