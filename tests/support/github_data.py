"""Builders for what the fake GitHub holds. Keys are the schema's own field names.

An `age` is in seconds before the fake's present, and is turned into a time by `put`.
"""

import hashlib
import itertools
from dataclasses import dataclass

OLD = 3600
URL = "https://github.com/acme/app/pull/7"

_UNFINISHED = ("REQUESTED", "QUEUED", "WAITING", "PENDING", "IN_PROGRESS")
_numbers = itertools.count(1000)


@dataclass
class Ago:
    """Fixed to the fake's clock when it is put there."""

    seconds: float
    at: float | None = None


@dataclass
class Forbidden:
    """Stands for a value that the token may not read."""

    message: str = "Resource not accessible by personal access token"


def sha(name):
    return hashlib.sha1(name.encode()).hexdigest()


HEAD, MERGE = sha("head"), sha("merge")


def _progress(state):
    if state in _UNFINISHED:
        return {"status": state, "conclusion": None}
    return {"status": "COMPLETED", "conclusion": state}


def suite(state="SUCCESS", workflow="CI", event="pull_request", age=OLD, app=15368):
    """With no workflow, it is another app's suite."""
    run = {"event": event, "workflow": {"id": f"W_{workflow}", "name": workflow}}
    return {
        "id": f"CS_{next(_numbers)}",
        "createdAt": Ago(age),
        "app": {"databaseId": app},
        "workflowRun": run if workflow else None,
        **_progress(state),
    }


def check(name="test", state="SUCCESS", age=OLD, within=None, log=None, **fields):
    number = next(_numbers)
    waiting = state in _UNFINISHED and state != "IN_PROGRESS"
    return {
        "__typename": "CheckRun",
        "id": f"CR_{number}",
        "databaseId": number,
        "name": name,
        "startedAt": None if waiting else Ago(age),
        "completedAt": None if state in _UNFINISHED else Ago(max(age - 5, 0)),
        "detailsUrl": f"https://github.com/acme/app/actions/runs/1/job/{number}",
        "isRequired": False,
        "checkSuite": within,
        "_age": age,
        "_log": log,
        **_progress(state),
        **fields,
    }


def status(context="ci/other", state="SUCCESS", age=OLD, **fields):
    return {
        "__typename": "StatusContext",
        "context": context,
        "state": state,
        "createdAt": Ago(age),
        "targetUrl": f"https://ci.example.test/{next(_numbers)}",
        "isRequired": False,
        **fields,
    }


def commit(*contexts, oid=HEAD, age=OLD, suites=(), rollup="SUCCESS"):
    """Check runs that name no suite share one, whose state follows theirs."""
    runs = [each for each in contexts if isinstance(each, dict) and "checkSuite" in each]
    if loose := [run for run in runs if not run["checkSuite"]]:
        busy = any(run["status"] != "COMPLETED" for run in loose)
        failed = any(run["conclusion"] == "FAILURE" for run in loose)
        state = "IN_PROGRESS" if busy else "FAILURE" if failed else "SUCCESS"
        shared = suite(state, age=max(run["_age"] for run in loose))
        for run in loose:
            run["checkSuite"] = shared
    own = {run["checkSuite"]["id"]: run["checkSuite"] for run in runs}
    return {
        "__typename": "Commit",
        "oid": oid,
        "committedDate": Ago(age),
        "checkSuites": [*own.values(), *suites],
        "statusCheckRollup": {"state": rollup, "contexts": list(contexts)} if contexts else None,
    }


def pull(head=None, number=7, repo="github.com/acme/app", required=(), rules=(), age=OLD, **fields):
    """Open, current, green, MERGEABLE and CLEAN, but for what is given."""
    head = head or commit(check())
    return {
        "id": f"PR_{number}",
        "number": number,
        "url": f"https://{repo}/pull/{number}",
        "title": "Add the parser",
        "state": "OPEN",
        "isDraft": False,
        "createdAt": Ago(age),
        "updatedAt": Ago(age),
        "isCrossRepository": False,
        "headRepository": {"nameWithOwner": repo.partition("/")[2]},
        "headRepositoryOwner": user(repo.split("/")[1]),
        "headRefName": "feature",
        "headRefOid": head["oid"],
        "baseRefName": "main",
        "mergeable": "MERGEABLE",
        "mergeStateStatus": "CLEAN",
        "baseRef": {
            "refUpdateRule": {"requiredStatusCheckContexts": list(required)} if required else None,
            "rules": list(rules),
        },
        "commits": [{"commit": head}],
        **{name: [] for name in ("latestOpinionatedReviews", "reviews", "reviewThreads")},
        "comments": [],
        "timelineItems": [],
        **fields,
    }


def merged(*contexts, age=OLD / 2):
    """Fields for `pull`, with these checks on the merge commit."""
    merge_commit = commit(*contexts, oid=MERGE, age=age)
    return {"state": "MERGED", "mergedAt": Ago(age), "mergeCommit": merge_commit, **UNDECIDED}


UNDECIDED = {"mergeable": "UNKNOWN", "mergeStateStatus": "UNKNOWN"}
QUEUED = {"mergeQueueEntry": {"state": "AWAITING_CHECKS", "position": 2}, **UNDECIDED}


def armed(age=OLD / 2):
    return {"autoMergeRequest": {"enabledAt": Ago(age)}}


def ruleset(name, app=None):
    checks = [{"context": name, "integrationId": app}]
    parameters = {"__typename": "RequiredStatusChecksParameters", "requiredStatusChecks": checks}
    return {"type": "REQUIRED_STATUS_CHECKS", "parameters": parameters}


def happening(kind, reason=None, age=600, **fields):
    """`kind` is AddedToMergeQueue, RemovedFromMergeQueue or AutoMergeDisabled."""
    named = {"__typename": f"{kind}Event", "id": f"E_{next(_numbers)}"}
    return {**named, "createdAt": Ago(age), "reason": reason, **fields}


def user(login):
    """`NAME[bot]` is an app, whose login the API gives without that ending."""
    if login.endswith("[bot]"):
        return {"__typename": "Bot", "id": f"B_{login}", "login": login.removesuffix("[bot]")}
    return {"__typename": "User", "id": f"U_{login}", "login": login}


def review(state="COMMENTED", body="", author="maintainer", writer=True, age=0, oid=HEAD, **fields):
    number = next(_numbers)
    return {
        "id": f"R_{number}",
        "url": f"{URL}#pullrequestreview-{number}",
        "state": state,
        "body": body,
        "author": user(author),
        "authorAssociation": "MEMBER",
        "authorCanPushToRepository": writer,
        "viewerDidAuthor": False,
        "createdAt": Ago(age),
        "submittedAt": Ago(age),
        "commit": {"oid": oid},
        **fields,
    }


def comment(body="Why?", **who):
    """In the conversation, outside any review. `who` is as for `review`."""
    return review(body=body, **{"isMinimized": False} | who)


def thread(body="Why?", resolved=False, **who):
    """A thread of one comment. `who` is as for `review`."""
    opening = review(body=body, **who) | {"pullRequestReview": review(**who)}
    named = {"id": f"T_{next(_numbers)}", "path": "src/app.py", "line": 12}
    return {**named, "isResolved": resolved, "comments": [opening]}


def actions_log(*lines):
    """A job's log as the runner writes it, with these lines from a step that fails."""
    text = [
        "##[group]Run actions/checkout@v4", "with:", "##[endgroup]", "Syncing repository",
        "##[group]Run pytest", "\x1b[36;1mpytest\x1b[0m", "env:", "  REGION: north", "##[endgroup]",
        *lines,
        "##[error]Process completed with exit code 1.", "Post job cleanup.", "Cleaning up",
    ]  # fmt: skip
    return "\ufeff" + "".join(f"2026-01-05T10:00:00.1234567Z {line}\n" for line in text)
