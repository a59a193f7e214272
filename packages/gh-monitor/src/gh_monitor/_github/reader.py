"""Reading one target whole: the first request, further pages, and older servers."""

import re
import time
from dataclasses import dataclass, field, replace
from typing import Any

from gh_monitor._checks import tally
from gh_monitor._facts import Facts, Problem, UnreadableError
from gh_monitor._github import parse, queries
from gh_monitor._github.gh import Gh, Json, errors_in
from gh_monitor._github.parse import dig, nodes
from gh_monitor._target import Target
from gh_monitor._verdict import ejection
from hook_core.display import shorten
from hook_core.masking import mask

_MOST_PAGES = 30
_MOST_AHEAD = 4
_SECONDS_BEFORE_SECOND_READ = 1
# How servers of several ages say that a query names something which they do not have.
_NOT_IN_SCHEMA = re.compile(
    r"(?i)undefined(Field|Type)|argumentLiteralsIncompatible|doesn't exist on type|no such type"
    r"|cannot query field|unknown type|does not exist in"
)
# No verdict rests on these.
_DECORATION = {
    *("title", "description", "databaseId", "headRepository", "beforeCommit"),
    *("reviews", "comments"),
}
_FREE_TEXT = {"title", "description", "detailsUrl", "targetUrl", "reason"}
"""Fields in which a secret may stand. Answers are stored, so these are masked as they come in."""
_ACCESS = "Check the address, and that your login may read the repository: gh auth status"


@dataclass(frozen=True, slots=True)
class Answer:
    """What GitHub said, with every page joined. It can be stored as JSON."""

    repository: Json
    now: float
    skew: float
    gap: Problem | None = None
    without: list[str] = field(default_factory=list)
    """The optional parts of the schema that this server lacks."""
    cursors: list[str] = field(default_factory=list)
    """Where the later pages of checks began, so that the next read can take them in one request."""

    def facts(self, target: Target) -> Facts:
        commit = parse.commit(parse.deciding_commit(self.repository))
        if target.number:
            pull = parse.pull(self.repository, target.repo)
            return Facts(self.now, self.skew, commit, pull, self.gap)
        found = parse.pull_of_branch(self.repository, target)
        is_default = parse.is_default_branch(self.repository, target)
        return Facts(self.now, self.skew, commit, None, self.gap, found, is_default)


def read(gh: Gh, target: Target, previous: Answer | None = None) -> Answer:
    """All about a target. Raises `UnreadableError` when not even the target itself was read."""
    answer = _Reading(gh, target, previous).read()
    left = ejection(answer.facts(target))
    known = ejection(previous.facts(target)) if previous else None
    if left and not (known and known.id == left.id):
        # A successful merge also leaves the queue, a moment before the state says so.
        time.sleep(_SECONDS_BEFORE_SECOND_READ)
        return _Reading(gh, target, answer).read()
    return answer


def read_discussion(gh: Gh, target: Target) -> Json:
    """The pull request's comments, its reviews and all its threads. Raises `UnreadableError`."""
    reading = _Reading(gh, target, None)
    pull: Json = reading.ask(queries.DISCUSSION)["pullRequest"]
    reading.finish(pull, "reviewThreads", queries.DISCUSSION_PAGE)
    return pull


class _Reading:
    """The requests of one read, and what they have shown of the server so far."""

    def __init__(self, gh: Gh, target: Target, previous: Answer | None) -> None:
        self.gh, self.target, self.previous = gh, target, previous
        self.without = list(previous.without) if previous else []
        self.gap: Problem | None = None
        self.ahead: dict[tuple[str, str], Any] = {}
        """Later pages that came with the first, by commit and cursor."""

    def read(self) -> Answer:
        repository = self._first_page()
        assert self.gh.last
        now, skew = self.gh.last.now, self.gh.last.now - self.gh.last.received
        cursors: list[str] = []
        try:
            if self.target.number or not parse.pull_of_branch(repository, self.target):
                cursors = self._finish_commit(parse.deciding_commit(repository))
            if dig(repository, "pullRequest.state") in ("OPEN", "CLOSED"):
                self._finish_pull(repository["pullRequest"])
                self._add_held_runs(repository)
        except UnreadableError as error:
            cause = f"A page could not be read. {error.problem.cause}"
            self.gap = replace(error.problem, cause=cause)
        if abs(skew) <= 2:
            skew = 0  # The header is in whole seconds, so this says nothing about the clocks.
        return Answer(_masked(repository), now, skew, self.gap, self.without, cursors)

    def ask(self, selection: str, **given: str) -> Json:
        """The repository's part of the answer. Errors beside it are kept in `gap`."""
        target = self.target
        values = {"owner": target.repo.owner, "name": target.repo.name, "number": target.number}
        values |= {"branch": target.branch, "ref": f"refs/heads/{target.branch}", **given}
        without = self.without if target.number else [*self.without, "pull"]
        query, used = queries.document(selection, without)
        answer = self.gh.graphql(query, {name: values[name] for name in used})
        errors, repository = errors_in(answer), dig(answer, "data.repository")
        if not repository and self._reduce(errors):
            return self.ask(selection, **given)
        if not repository or ("pullRequest" in repository and not repository["pullRequest"]):
            raise UnreadableError(self._explain(errors))
        if harmful := [error for error in errors if not _is_about_decoration(error)]:
            self.gap = self._explain(harmful, "Part of the answer is missing")
        return dict(repository)

    def _first_page(self) -> Json:
        target, push = self.target, self.target.push
        if target.number:
            selection, given = queries.PULL, {}
        elif push and len(push.sha) >= 40:
            selection, given = queries.PULLS_OF_BRANCH + queries.COMMIT, {"oid": push.sha}
        else:
            selection, given = queries.PULLS_OF_BRANCH + queries.TIP, {}
        cursors, oid = [], ""
        if self.previous and (cursors := self.previous.cursors[:_MOST_AHEAD]):
            oid = given.setdefault("oid", parse.deciding_commit(self.previous.repository)["oid"])
        for index, cursor in enumerate(cursors):
            selection += queries.page_ahead(index)
            given[f"after{index}"] = cursor
        repository = self.ask(selection, **given)
        self.ahead = {(oid, c): repository.pop(f"ahead{i}", None) for i, c in enumerate(cursors)}
        if target.number and not dig(repository, "pullRequest.state"):
            raise UnreadableError(self._explain([]))
        if not target.number and not push and not repository.get("ref"):
            cause = f"{target.repo} has no branch {target.branch}, and no pull request from it."
            if not parse.pull_of_branch(repository, target):
                raise UnreadableError(Problem(cause, "Push the branch first.", "refused"))
        return repository

    def _finish_commit(self, commit: Any) -> list[str]:
        """Add a commit's later pages. They go by its hash, so a push cannot mix two heads."""
        if not (oid := dig(commit, "oid")):
            return []
        cursors = self.finish(commit, "statusCheckRollup.contexts", queries.CONTEXTS_PAGE, oid)
        self.finish(commit, "checkSuites", queries.SUITES_PAGE, oid)
        total = dig(commit, "statusCheckRollup.contexts.totalCount") or 0
        if len(nodes(commit, "statusCheckRollup.contexts")) < total:
            self.gap = self.gap or Problem("Some checks were not in the answer.", "Try again.")
        return cursors

    def _finish_pull(self, pull: Json) -> None:
        self._finish_commit(pull.get("potentialMergeCommit"))
        self.finish(pull, "baseRef.rules", queries.RULES_PAGE)
        # Threads only explain a block, and one that is open does.
        resolved = all(thread.get("isResolved") for thread in nodes(pull, "reviewThreads"))
        if resolved and pull.get("mergeStateStatus") == "BLOCKED":
            self.finish(pull, "reviewThreads", queries.THREADS_PAGE)

    def _add_held_runs(self, repository: Json) -> None:
        """Add a fork's runs that await approval. They have no checks, so the rollup lacks them."""
        head = parse.deciding_commit(repository)
        if self.gap or not head or not dig(repository, "pullRequest.isCrossRepository"):
            return
        commit = parse.commit(head)
        seen = tally(Facts(0, 0, commit), None, 0)
        if seen.counts.keys() - {"passed", "skipped"}:
            return
        path = f"{self.target.repo.rest_path}/actions/runs?head_sha={commit.sha}&per_page=100"
        try:
            held = parse.held_suites(self.gh.get(path).json())
        except UnreadableError as error:
            if error.problem.kind == "refused":  # Such as a server without Actions.
                return
            raise
        head["checkSuites"] = {"nodes": [*nodes(head, "checkSuites"), *held]}

    def finish(self, owner: Json, path: str, selection: str, oid: str = "") -> list[str]:
        """Add the later pages of the connection at `path` to it. Returns their cursors."""
        page = whole = dig(owner, path)
        cursors: list[str] = []
        while dig(page, "pageInfo.hasNextPage"):
            if len(cursors) + 1 >= _MOST_PAGES:
                cause = f"There are more than {_MOST_PAGES * 100:,} entries."
                raise UnreadableError(Problem(cause, "Look at it in a browser.", "refused"))
            after = dig(page, "pageInfo.endCursor")
            page = dig(self.ahead.get((oid, after)), path)
            if not page and after and after not in cursors:
                repository = self.ask(selection, oid=oid, after=after)
                holder = repository.get("object" if oid else "pullRequest")
                page = dig(holder, path)
            if not isinstance(dig(page, "nodes"), list):
                raise UnreadableError(self.gap or Problem("GitHub left it out.", "Try again."))
            whole["nodes"] = [*(whole.get("nodes") or ()), *page["nodes"]]
            cursors.append(after)
        if None in (dig(whole, "nodes") or ()):
            self.gap = self.gap or Problem("GitHub withheld part of its answer.", _ACCESS)
        return cursors

    def _reduce(self, errors: list[Json]) -> bool:
        """Leave out what the server says it does not have. False when that is nothing new."""
        said = [f"{error.get('message')} {error.get('extensions')}" for error in errors]
        lacking = [
            feature
            for feature, sign in queries.OPTIONAL.items()
            if feature not in self.without
            and any(_NOT_IN_SCHEMA.search(text) and sign.search(text) for text in said)
        ]
        self.without += lacking
        return bool(lacking)

    def _explain(self, errors: list[Json], what: str = "") -> Problem:
        error = errors[0] if errors else {"type": "NOT_FOUND"}
        said = shorten(str(error.get("message") or "not found"), 300).rstrip(".")
        what = what or f"{self.target} could not be read"
        cause = f"{what} ({said})."
        if "personal access token" in said:
            fix = "A fine-grained token cannot read checks. Log in with: gh auth login"
            return Problem(cause, fix, "refused")
        if error.get("type") in ("NOT_FOUND", "FORBIDDEN", "INSUFFICIENT_SCOPES"):
            return Problem(cause, _ACCESS, "refused")
        return Problem(cause, "Try again; if it lasts, check your access: gh auth status")


def _is_about_decoration(error: Json) -> bool:
    return any(str(step) in _DECORATION for step in error.get("path") or ())


def _masked(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner) for inner in value]
    return mask(value) if key in _FREE_TEXT and isinstance(value, str) else value
