"""What git, gh and deployment commands say about commits, pushes, CI, merges and releases."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from done_gate._events import Action, Outcome, Shipped
from done_gate._probes.runners import Patterns
from done_gate._probes.status import Result
from done_gate._probes.step import Step
from done_gate._probes.summary import find_line, plain, summaries_in
from hook_core.programs import Effect, describe, named_task
from hook_core.shell import Command, Word

_Answers = tuple[tuple[Outcome, Patterns], ...]
"""Lines of output with what they mean. The first outcome that has a line counts."""

_HOOK_REFUSED = (
    r"^husky - ",
    r"\.{3}Failed$",  # pre-commit
    r"(?i:\b(?:pre-commit|commit-msg|pre-push)\b.*\b(?:fail|block|abort|reject|exited))",
)
_GIT_REFUSED_COMMIT = (
    r"^(?:no changes|nothing) added to commit",
    r"^(?:error: gpg failed|fatal: failed to write commit|Author identity unknown)",
)
_GIT_COMPLAINS = (
    r"^(?:fatal: |error: pathspec|nothing to commit|Aborting commit|remote: )",
    r"^ *! \[",
)
_COMMIT: _Answers = (
    ("pass", (r"^\[[^\]\n]+ [0-9a-f]{7,}\] ",)),
    ("unknown", (r"^nothing to commit",)),
    ("fail", (*_GIT_REFUSED_COMMIT, *_HOOK_REFUSED[:2])),
)
_PUSH_FAILED = r"^error: failed to push"
_PUSH: _Answers = (
    (
        "pass",
        (
            r"^ *\+? *[0-9a-f]{7,}\.\.\.?[0-9a-f]{7,} +\S+ -> (?!origin/)",
            r"^ *\* \[new (?:branch|tag)\](?!.* -> origin/)",
            r"^Everything up-to-date",
        ),
    ),
    ("fail", (r"^ *! \[(?:remote )?rejected\]", _PUSH_FAILED, r"^fatal: ")),
)
_CI: _Answers = (
    (
        "fail",
        (
            r"^[^\t\n]+\tfail\t",
            r"^Some checks were not successful",
            r"^X \S+.* · \d+$",
            r"completed with 'failure'",
            r'"(?:conclusion|state|bucket)": ?"(?i:failure|fail)"',
        ),
    ),
    (
        "running",
        (
            r"^[^\t\n]+\tpending\t",
            r"^Some checks are still pending",
            r"^\* \S+.* · \d+$",
            r'"(?:status|state|bucket)": ?"(?i:in_progress|queued|pending)"',
        ),
    ),
    (
        "pass",
        (
            r"^[^\t\n]+\tpass\t",
            r"^All checks were successful",
            r"^✓ \S+.* · \d+$",
            r"completed with 'success'",
            r'"(?:conclusion|state|bucket)": ?"(?i:success|pass)"',
        ),
    ),
)
_RUN_FAILED = (r"^completed\t(?:failure|timed_out|startup_failure)\t",)
_RUN_UNFINISHED = (r"^(?:in_progress|queued|pending|waiting)\t",)
_RUN_PASSED: _Answers = (("pass", (r"^completed\tsuccess\t",)),)
_MERGE: _Answers = (
    (
        "pass",
        (
            r"(?:M|and m|already m)erged pull request|was already merged",
            r"^Fast-forward",
            r"failed to delete local branch|is already (?:used by worktree|checked out)",
        ),
    ),
    ("running", (r"will be automatically merged|will be added to the merge queue",)),
    ("fail", (r"is not mergeable", r"^GraphQL: ", r"^X Pull request")),
)
_IS_MERGED: _Answers = (
    (
        "pass",
        (
            r"^state:\tMERGED",
            r"^MERGED\b",
            r"\tMERGED\t",
            r'"(?:state": ?"MERGED|merged": ?true|mergedAt": ?"\d)',
        ),
    ),
)
_STATE: _Answers = (*_IS_MERGED, ("running", (r"^state:\tOPEN", r"^OPEN$", r'"state": ?"OPEN"')))

_ASKS_ABOUT = {
    "ci": re.compile(r"gh run|checks\b|statusCheck|check-runs|/status|actions/runs"),
    "merge": re.compile(r"merge(?:d|\b)|\bstate\b"),
}
"""An answer of gh's that we cannot read still counts, if the question was about this."""
_REFRESH = re.compile(r"Refreshing (?:checks|run) status")
_PULL_NUMBER = re.compile(r"(?:#|.*/pull/)?(\d{1,9})/?")
_LONGEST_COMMAND = 80


class _Question(NamedTuple):
    """Something that a command may tell, and how to read that from its output."""

    action: Action
    answers: _Answers = ()
    otherwise: Outcome = "unknown"
    attempt: bool = False
    """The command tries to do it, and does not only look."""


def shipped_by(step: Step, result: Result) -> Iterator[Shipped]:
    for question in _questions(step, result):
        text = _latest(plain(result.output), step, question.action)
        outcome, detail = _answer(question, step, result, text)
        asks = _ASKS_ABOUT.get(question.action)
        if outcome == "unknown" and _by(step) == "gh" and asks and not asks.search(step.shown):
            continue
        yield Shipped(
            action=question.action,
            outcome=outcome,
            command=step.shown.partition("\n")[0][:_LONGEST_COMMAND],
            detail=detail,
            folder=step.folder,
            by=_by(step),
            attempt=question.attempt,
            number=_pull_number(step),
            bypass=_bypass(step) if question.attempt else "",
            hook_failed=outcome != "pass" and _hook_failed(step, outcome, text),
        )


def _by(step: Step) -> Literal["", "git", "gh"]:
    if step.git:
        return "git"
    return "gh" if step.found.program == "gh" else ""


def _answer(question: _Question, step: Step, result: Result, text: str) -> tuple[Outcome, str]:
    watches = step.found.has("--watch") or step.found.action == ("run", "watch")
    if result.running and (question.attempt or watches):
        return "running", ""
    for outcome, patterns in question.answers:
        if not (line := find_line(patterns, text)):
            continue
        if outcome == "running" and step.found.has("--watch") and result.status == 0:
            # It does not return before the checks end, so the table that we see is an early one.
            return question.otherwise, line
        return outcome, line
    return question.otherwise, ""


def _latest(text: str, step: Step, action: Action) -> str:
    """The part of the output that is about the present state of CI."""
    if action != "ci":
        return text
    if step.found.action != ("run", "list"):
        return "\n" + _REFRESH.split(text)[-1]  # Watching prints the table again and again.
    # The newest run of each workflow for the newest commit: status, conclusion, title, workflow.
    rows = [fields for line in text.split("\n") if len(fields := line.split("\t")) > 3]
    newest = {fields[3]: fields for fields in reversed(rows) if fields[2] == rows[0][2]}
    return "".join("\n" + "\t".join(fields) for fields in newest.values())


def _questions(step: Step, result: Result) -> list[_Question]:
    found = step.found
    if not step.argv or found.has("--dry-run", "--help"):
        return []
    # A status of 0 shows that a step succeeded only when nothing comes between it and the end.
    status_tells = step.sure and step.ends_line and not step.pipe and not result.stopped
    by_status: Outcome = "pass" if status_tells and result.status == 0 else "unknown"
    failed_last = bool(result.status) and step.after == "" and not step.pipe
    if step.git == "commit":
        return [_Question("commit", _COMMIT, "fail" if failed_last else by_status, attempt=True)]
    if step.git:
        return _of_git(step, by_status)
    if _deploys(step):
        failed_alone = failed_last and step.before == ""
        return [_Question("deploy", (), "fail" if failed_alone else by_status, attempt=True)]
    return _of_gh(step, by_status) if found.program == "gh" else []


def _of_git(step: Step, by_status: Outcome) -> list[_Question]:
    effects = step.found.effects
    if Effect.PUSHES in effects:
        return [_Question("push", _PUSH, by_status, attempt=True)]
    questions = []
    if Effect.COMMITS in effects:
        questions.append(_Question("commit", attempt=True))
    if Effect.MERGES in effects:
        questions.append(_Question("merge", (), by_status, attempt=True))
    return questions


def _of_gh(step: Step, by_status: Outcome) -> list[_Question]:
    found = step.found
    match found.action:
        case ("pr", "merge"):
            # Into a pipe gh prints nothing, whether `--auto` merged at once or left it for later.
            otherwise = "unknown" if found.has("--auto") else by_status
            return [_Question("merge", _MERGE, otherwise, attempt=True)]
        case ("pr", "checks"):
            return [_Question("ci", _CI, "unknown" if found.has("--json") else by_status)]
        case ("run", "watch" | "view"):
            return [_Question("ci", _CI, by_status if found.has("--exit-status") else "unknown")]
        case ("run", "list"):
            # Unless it was asked about one branch or commit, a red run may be somebody else's.
            is_ours = found.has("--branch", "-b", "--commit", "-c")
            red: _Answers = (("fail" if is_ours else "unknown", _RUN_FAILED),)
            return [_Question("ci", (*red, ("running", _RUN_UNFINISHED), *_RUN_PASSED))]
        case ("pr", "view" | "status"):
            return [_Question("ci", _CI), _Question("merge", _STATE)]
        case ("pr", "list") | ("api",):
            merged: Outcome = "pass" if "merged" in step.argv else "unknown"
            return [_Question("merge", _IS_MERGED, merged), _Question("ci")]
    return []


def _deploys(step: Step) -> bool:
    """Whether its row says so, or the name of its script or of a subcommand that has no row."""
    found = step.found
    if Effect.DEPLOYS in found.effects:
        return True
    if not step.opaque or (found.known and not found.script):
        return False
    names = [found.script.text] if found.script else [found.program, *found.texts[:2]]
    stems = (name.rpartition("/")[2].partition(".")[0] for name in names if " " not in name)
    return any(Effect.DEPLOYS in named_task(stem).effects for stem in stems)


def _pull_number(step: Step) -> int:
    if step.found.program != "gh" or step.found.action[:1] != ("pr",) or not step.found.texts:
        return 0
    match = _PULL_NUMBER.fullmatch(step.found.texts[0])
    return int(match[1]) if match else 0


def _bypass(step: Step) -> str:
    """What makes it skip hooks or required checks, as it was written."""
    if not step.git:
        return "--admin" if _by(step) == "gh" and step.found.has("--admin") else ""
    words = (Word("git", "git"), Word(step.git, step.git))
    for variable in step.variables:
        if describe(Command(words, "", (0, 0), assignments=(variable,))).has("--no-verify"):
            return f"{variable.name}={variable.values[0].text}"[:_LONGEST_COMMAND]
    if not step.found.has("--no-verify"):
        return ""
    moves_hooks = any(
        "hookspath" in word.text.lower() for word in step.found.values_of_role("code")
    )
    return "core.hooksPath" if moves_hooks else "--no-verify"


def _hook_failed(step: Step, outcome: Outcome, text: str) -> bool:
    """Whether a hook is what kept a commit or a push from going through."""
    if step.git not in ("commit", "push") or _bypass(step):
        return False
    if find_line(_HOOK_REFUSED, text):
        return True
    if find_line((*_GIT_REFUSED_COMMIT, *_GIT_COMPLAINS), text):
        return False
    if step.git == "push":
        return bool(find_line((_PUSH_FAILED,), text))
    # After `pytest && git commit`, a failure in the output may be that of the step before.
    ran_a_check = any(summary.outcome == "fail" for _, summary in summaries_in(text))
    return (outcome == "fail" or ran_a_check) and not step.follows_a_check
