"""From GitHub's JSON to facts. Any field may be null or absent. Pure."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from gh_monitor._facts import Commit, MergeEvent, Pull, Requirement, Review, Run, Suite
from gh_monitor._github.gh import Json
from gh_monitor._target import Repo, Target, same_commit

_JOB_URL = re.compile(r"/actions/runs/\d+/job/(\d{1,18})")


def dig(value: Any, path: str) -> Any:
    """What lies at a dotted path, or None."""
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def nodes(value: Any, path: str) -> list[Json]:
    """The entries of the connection at a dotted path."""
    return [node for node in dig(value, f"{path}.nodes") or () if isinstance(node, dict)]


def deciding_commit(repository: Json) -> Any:
    """The JSON of the commit that `green` is about."""
    pull = repository.get("pullRequest")
    if not pull:
        return repository.get("object") or dig(repository, "ref.target")
    if pull.get("state") == "MERGED":
        return pull.get("mergeCommit")
    return next((node.get("commit") for node in reversed(nodes(pull, "commits"))), None)


def commit(node: Any) -> Commit:
    return Commit(
        text_at(node, "oid"),
        time_at(node, "committedDate"),
        tuple(_run(run) for run in nodes(node, "statusCheckRollup.contexts")),
        tuple(_suite(suite) for suite in nodes(node, "checkSuites")),
    )


def pull(repository: Json, repo: Repo) -> Pull:
    node = repository["pullRequest"]
    reviews, threads = nodes(node, "latestOpinionatedReviews"), nodes(node, "reviewThreads")
    fork = Repo.named(text_at(node, "headRepository.nameWithOwner"), repo.host)
    trial = commit(node.get("potentialMergeCommit"))
    armed = node.get("autoMergeRequest")
    events = sorted(map(_merge_event, nodes(node, "timelineItems")), key=lambda event: event.at)
    return Pull(
        state=text_at(node, "state"),
        title=text_at(node, "title"),
        head_repo=fork if node.get("isCrossRepository") else repo,
        branch=text_at(node, "headRefName"),
        head=text_at(node, "headRefOid"),
        base=text_at(node, "baseRefName"),
        default_branch=text_at(repository, "defaultBranchRef.name"),
        draft=bool(node.get("isDraft")),
        mergeable=text_at(node, "mergeable"),
        merge_state=text_at(node, "mergeStateStatus"),
        review_decision=text_at(node, "reviewDecision"),
        created_at=time_at(node, "createdAt"),
        updated_at=time_at(node, "updatedAt"),
        merged_at=time_at(node, "mergedAt"),
        armed_at=time_at(armed, "enabledAt") if armed else None,
        queue_state=text_at(node, "mergeQueueEntry.state"),
        queue_position=dig(node, "mergeQueueEntry.position") or 0,
        required=tuple(dict.fromkeys(_requirements(node.get("baseRef")))),
        open_threads=sum(not thread.get("isResolved") for thread in threads),
        reviews=tuple(_review(review) for review in reviews),
        discussion=_discussion(node),
        merge_events=tuple(events),
        trial=Commit() if trial.sha == node.get("headRefOid") else trial,
    )


def _discussion(pull: Json) -> str:
    """What changes when anything is said. Threads beyond the first page show in the totals."""
    said = [
        *nodes(pull, "comments"),
        *nodes(pull, "reviews"),
        *nodes(pull, "latestOpinionatedReviews"),
        *nodes(pull, "reviewThreads"),
    ]
    if not said:
        return ""
    marks = [(each.get("id"), dig(each, "comments.totalCount")) for each in said]
    totals = [dig(pull, f"{name}.totalCount") for name in ("reviews", "reviewThreads")]
    return repr((marks, totals, pull.get("updatedAt")))


def is_default_branch(repository: Json, target: Target) -> bool:
    return target.branch == text_at(repository, "defaultBranchRef.name")


def pull_of_branch(repository: Json, target: Target) -> Target | None:
    """The open pull request from this branch; else the last one, unless the branch has moved on."""
    own = [node for node in nodes(repository, "pullRequests") if not node.get("isCrossRepository")]
    upstream = [
        node
        for node in nodes(repository, "parent.pullRequests")
        if text_at(node, "headRepositoryOwner.login").lower() == target.repo.owner.lower()
    ]
    found = upstream if is_default_branch(repository, target) else upstream + own
    found = [node for node in found if node.get("headRefName") == target.branch]
    sha = target.push.sha if target.push else text_at(repository, "ref.target.oid")
    chosen = [node for node in found if node.get("state") == "OPEN"]
    chosen += [node for node in found if not sha or same_commit(sha, text_at(node, "headRefOid"))]
    return Target.from_url(text_at(chosen[0], "url")) if chosen else None


def held_suites(listing: Json) -> list[Json]:
    """From REST's workflow runs, the newest first: those that await approval, as suites."""
    runs = reversed(listing.get("workflow_runs") or ())
    newest = {(dig(run, "workflow_id"), dig(run, "name"), dig(run, "event")): run for run in runs}
    return [
        {
            "status": "COMPLETED",
            "conclusion": "ACTION_REQUIRED",
            "workflowRun": {"workflow": {"id": f"held {workflow}", "name": name}, "event": event},
        }
        for (workflow, name, event), run in newest.items()
        if dig(run, "conclusion") == "action_required"
    ]


def _run(node: Json) -> Run:
    if node.get("__typename") == "StatusContext":
        return _status(node)
    url = text_at(node, "detailsUrl")
    job = _JOB_URL.search(url)
    known_id = node.get("databaseId") or 0
    return Run(
        id=text_at(node, "id"),
        name=text_at(node, "name"),
        state=_state(node),
        required=bool(node.get("isRequired")),
        started_at=time_at(node, "startedAt"),
        ended_at=time_at(node, "completedAt"),
        url=url,
        summary=text_at(node, "title"),
        number=int(job[1]) if job else known_id,
        app=dig(node, "checkSuite.app.databaseId") or 0,
        suite=_suite(node.get("checkSuite")),
    )


def _status(node: Json) -> Run:
    name, url = text_at(node, "context"), text_at(node, "targetUrl")
    at = time_at(node, "createdAt")
    return Run(
        id=f"{name} {url}",
        name=name,
        state=text_at(node, "state"),
        is_status=True,
        required=bool(node.get("isRequired")),
        started_at=at,
        ended_at=at,
        url=url,
        summary=text_at(node, "description"),
    )


def _suite(node: Any) -> Suite:
    workflow = dig(node, "workflowRun.workflow")
    return Suite(
        id=text_at(node, "id"),
        state=_state(node),
        created_at=time_at(node, "createdAt"),
        workflow_id=text_at(workflow, "id") or text_at(workflow, "name"),
        workflow=text_at(workflow, "name"),
        event=text_at(node, "workflowRun.event"),
    )


def _state(node: Any) -> str:
    status = text_at(node, "status")
    if status == "COMPLETED":
        return text_at(node, "conclusion") or status
    return status


def _review(node: Json) -> Review:
    author = text_at(node, "author.login") or "ghost"
    sha, at = text_at(node, "commit.oid"), time_at(node, "submittedAt")
    return Review(text_at(node, "id"), author, text_at(node, "state"), sha, at)


def _merge_event(node: Json) -> MergeEvent:
    kind, at = text_at(node, "__typename"), time_at(node, "createdAt")
    reason, sha = text_at(node, "reason"), text_at(node, "beforeCommit.oid")
    return MergeEvent(text_at(node, "id"), kind, at, reason, sha)


def _requirements(base: Any) -> Iterator[Requirement]:
    for name in dig(base, "refUpdateRule.requiredStatusCheckContexts") or ():
        if name:
            yield Requirement(name)
    for rule in nodes(base, "rules"):
        for check in dig(rule, "parameters.requiredStatusChecks") or ():
            yield Requirement(text_at(check, "context"), dig(check, "integrationId") or 0)


def text_at(value: Any, path: str) -> str:
    found = dig(value, path)
    return found if isinstance(found, str) else ""


def time_at(value: Any, path: str) -> float:
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(text_at(value, path)).timestamp()
    return 0
