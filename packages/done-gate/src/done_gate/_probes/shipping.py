"""What git, gh and deployment commands say about commits, pushes, CI, merges and releases."""

import re
from collections.abc import Iterator

from done_gate._events import Action, Outcome, Shipped
from done_gate._probes.effects import git_words
from done_gate._probes.line import Step
from done_gate._probes.outcome import Result
from done_gate._probes.summary import find_line, plain

_Patterns = tuple[tuple[Outcome, str], ...]

_COMMIT: _Patterns = (
    ("pass", r"^\[[^\]\n]+ [0-9a-f]{7,}\] "),
    ("unknown", r"^nothing to commit"),
    ("fail", r"^no changes added to commit|^nothing added to commit|^husky - |\.{3}Failed$"),
    ("fail", r"^error: gpg failed|^fatal: failed to write commit|^Author identity unknown"),
)
_PUSH: _Patterns = (
    ("pass", r"^ *\+? *[0-9a-f]{7,}\.\.\.?[0-9a-f]{7,} +\S+ -> |^ *\* \[new (?:branch|tag)\]"),
    ("pass", r"^Everything up-to-date"),
    ("fail", r"^ *! \[(?:remote )?rejected\]|^error: failed to push|^fatal: "),
)
_CI: _Patterns = (
    ("fail", r"^[^\t\n]+\tfail\t|^Some checks were not successful|^X \S+.* · \d+$"),
    ("fail", r"""completed with 'failure'|"(?:conclusion|state|bucket)": ?"(?i:failure|fail)\""""),
    ("running", r"^[^\t\n]+\tpending\t|^Some checks are still pending|^\* \S+.* · \d+$"),
    ("running", r'"(?:status|state|bucket)": ?"(?i:in_progress|queued|pending)"'),
    ("pass", r"^[^\t\n]+\tpass\t|^All checks were successful|^✓ \S+.* · \d+$"),
    ("pass", r"""completed with 'success'|"(?:conclusion|state|bucket)": ?"(?i:success|pass)\""""),
)
_RUN_LIST: _Patterns = (("pass", r"^completed\tsuccess\t"),)
_MERGE: _Patterns = (
    ("pass", r"(?:M|and m|already m)erged pull request|was already merged|^Fast-forward"),
    ("pass", r"failed to delete local branch|is already (?:used by worktree|checked out)"),
    ("running", r"will be automatically merged|will be added to the merge queue"),
    ("fail", r"is not mergeable|^GraphQL: |^X Pull request"),
)
_STATE: _Patterns = (
    (
        "pass",
        r'^state:\tMERGED|^MERGED\b|\tMERGED\t|"(?:state": ?"MERGED|merged": ?true'
        r'|mergedAt": ?"\d)',
    ),
    ("running", r'^state:\tOPEN|^OPEN$|"state": ?"OPEN"'),
)
# An answer that we cannot read still counts, if the question was about this.
_ASKS = {
    "ci": re.compile(r"gh run|checks\b|statusCheck|check-runs|/status|actions/runs"),
    "merge": re.compile(r"merge(?:d|\b)|\bstate\b"),
    "deploy": re.compile(""),
}
_DEPLOYS = re.compile(
    r"\b(?:deploy|publish|release)\b|^(?:vercel|twine upload|kubectl (?:apply|rollout)"
    r"|helm (?:upgrade|install)|terraform apply|pulumi up|railway up|gem push|docker push)"
)


def shipped_by(step: Step, result: Result) -> Iterator[Shipped]:
    # Status 0 shows that a step succeeded only when nothing stands between it and the line's end.
    direct = not step.pipe and step.after in ("", "&&") and not result.stopped
    by_status: Outcome = "pass" if direct and result.status == 0 else "unknown"
    for action, patterns, fallback in _questions(step, result, by_status):
        text = plain(result.output)
        if action == "ci":  # Watching prints the table again and again.
            text = "\n" + re.split(r"Refreshing (?:checks|run) status", text)[-1]
        lines = ((outcome, find_line(pattern, text)) for outcome, pattern in patterns)
        outcome, detail = next(((o, line) for o, line in lines if line), (fallback, ""))
        if "--watch" in step.argv and outcome == "running" and result.status == 0:
            outcome = "unknown" if step.pipe else "pass"
        if outcome != "unknown" or step.argv[0] != "gh" or _ASKS[action].search(step.shown):
            yield Shipped(0.0, action, outcome, step.shown.partition("\n")[0][:80], detail)


def _questions(
    step: Step, result: Result, by_status: Outcome
) -> list[tuple[Action, _Patterns, Outcome]]:
    argv = step.argv
    if not argv or {"--dry-run", "--help"} & set(argv):
        return []
    if argv[0] == "git":
        verb = git_words(argv)[0]
        failed: Outcome = "fail" if result.status and step.after == "" else by_status
        if verb in ("merge", "rebase", "cherry-pick", "revert"):
            merges = [("merge", (), by_status)] if verb != "revert" else []
            return [("commit", (), "unknown"), *merges]  # type: ignore[list-item]
        if verb == "push" and not {"--delete", "-d"} & set(argv):
            return [("push", _PUSH, by_status)]
        return [("commit", _COMMIT, failed)] if verb == "commit" else []
    if argv[0] == "gh" and len(argv) > 2:
        return _gh(argv, by_status)
    deploys = step.opaque and _DEPLOYS.search(" ".join(w for w in argv[:4] if w[:1] != "-"))
    alone = result.status and step.after == "" and step.before == ""
    return [("deploy", (), "fail" if alone else by_status)] if deploys else []


def _gh(argv: tuple[str, ...], by_status: Outcome) -> list[tuple[Action, _Patterns, Outcome]]:
    match argv[1:3]:
        case ("pr", "merge"):
            # Into a pipe gh prints nothing, whether `--auto` merged at once or left it for later.
            return [("merge", _MERGE, "unknown" if "--auto" in argv else by_status)]
        case ("pr", "checks"):
            return [("ci", _CI, by_status)]
        case ("run", "watch" | "view"):
            return [("ci", _CI, by_status if "--exit-status" in argv else "unknown")]
        case ("run", "list"):
            return [("ci", _RUN_LIST, "unknown")]
        case ("pr", "view" | "status"):
            return [("ci", _CI, "unknown"), ("merge", _STATE, "unknown")]
        case ("pr", "list") | ("api", _):
            merged: Outcome = "pass" if "merged" in argv else "unknown"
            return [("merge", _STATE[:1], merged), ("ci", (), "unknown")]
        case ("release", "create"):
            return [("deploy", (), by_status)]
    return []
