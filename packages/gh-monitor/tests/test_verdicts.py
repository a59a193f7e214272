"""Every situation, read through the real gh from the fake GitHub."""

import itertools
import json

import pytest

from gh_monitor._facts import UnreadableError
from gh_monitor._github.gh import Gh, Response
from gh_monitor._github.reader import read
from gh_monitor._target import Push, Target
from gh_monitor._verdict import PATIENCE, judge
from support.github_data import (
    HEAD,
    MERGE,
    QUEUED,
    UNDECIDED,
    URL,
    Ago,
    Forbidden,
    armed,
    check,
    commit,
    happening,
    merged,
    pull,
    review,
    ruleset,
    sha,
    status,
    suite,
    thread,
)  # fmt: skip

BLOCKED = {"mergeStateStatus": "BLOCKED"}
CONFLICT = {"mergeable": "CONFLICTING", "mergeStateStatus": "DIRTY"}


def checks(*contexts, suites=(), **fields):
    return pull(commit(*contexts, suites=suites), **fields)


def passes(count):
    return [check(f"shard {n}") for n in range(count)]


def removed(reason="failed_checks", age=600):
    added = happening("AddedToMergeQueue", age=age + 60)
    return {"timelineItems": [added, happening("RemovedFromMergeQueue", reason, age)]}


def rerun(old, new):
    """The same check in two suites, the newer listed first."""
    newer = check("test", new, 600, suite(new, age=600))
    return pull(commit(newer, check("test", old, within=suite(old)), rollup="FAILURE"))


def runs(*each, **fields):
    """Runs of one workflow, the oldest first. Each is its state, and its jobs' states by name."""
    jobs, suites = [], []
    for place, (state, states) in enumerate(each):
        age = 3000 - 600 * place
        suites.append(suite(state, age=age))
        jobs += [check(name, result, age, suites[-1]) for name, result in states.items()]
    return checks(*jobs, suites=[each for each in suites if not has_jobs(each, jobs)], **fields)


def has_jobs(within, jobs):
    return any(job["checkSuite"] is within for job in jobs)


def started_by(event, state="FAILURE"):
    return check("update", state, 600, suite(state, "Other", event, 600))


TESTS_FAIL = ("FAILURE", {"test": "FAILURE", "lint": "SUCCESS"})
MATRIX_FAILS = ("FAILURE", {"test (3.11)": "FAILURE", "test (3.12)": "CANCELLED"})
TESTS_SKIPPED = ("SUCCESS", {"test": "SKIPPED", "lint": "SUCCESS"})

# name: (the pull request, verdict, green, words of the reason)
SITUATIONS = {
    "defaults": (pull, "ready", True, "checks passed"),
    "approved": (lambda: pull(reviewDecision="APPROVED"), "ready", True, ""),
    "has hooks": (lambda: pull(mergeStateStatus="HAS_HOOKS"), "ready", True, ""),
    "only a status": (lambda: checks(status()), "ready", True, ""),
    "no checks yet": (lambda: pull(commit(age=5)), "pending", False, "may yet start"),
    "an old commit, just pushed": (lambda: checks(updatedAt=Ago(5)), "pending", False, ""),
    "an old commit, just opened": (lambda: pull(age=5), "pending", False, ""),
    "one fast success": (lambda: checks(check(age=8)), "pending", False, "may yet start"),
    "one fast status": (lambda: checks(status(age=8)), "pending", False, ""),
    "a comment just now": (lambda: pull(updatedAt=Ago(1)), "ready", True, ""),
    "a commit dated next year": (lambda: pull(commit(check(), age=-3e7)), "ready", True, ""),
    "no checks at all": (checks, "ready", False, "No check ran"),
    "the rollup lags": (lambda: pull(headRefOid=sha("new")), "pending", False, "does not show"),
    "a failed rollup lags": (
        lambda: checks(check(state="FAILURE"), headRefOid=sha("new")), "pending", False, "",
    ),
    "a workflow is queued": (
        lambda: checks(check(), suites=[suite("QUEUED", "Docs")]), "pending", False, "Docs",
    ),
    "an app never starts": (
        lambda: checks(check(), suites=[suite("QUEUED", None), suite("STALE", None)]),
        "ready", True, "",
    ),
    "required absent, others run": (
        lambda: checks(check(state="IN_PROGRESS"), required=["e2e"], **BLOCKED),
        "pending", False, "",
    ),
    "required absent": (lambda: pull(required=["e2e"], **BLOCKED), "blocked", False, "e2e"),
    "required by a ruleset": (lambda: pull(rules=[ruleset("e2e")]), "blocked", False, "e2e"),
    "required on page two": (
        lambda: pull(rules=[*[{"type": "DELETION"}] * 100, ruleset("e2e")]),
        "blocked", False, "e2e",
    ),
    "required of another app": (lambda: pull(rules=[ruleset("test", 9)]), "blocked", False, ""),
    "required of this app": (lambda: pull(rules=[ruleset("test", 15368)]), "ready", True, ""),
    "required of an app, and a stranger's status": (
        lambda: checks(status("test"), rules=[ruleset("test", 9)]), "blocked", False, "test",
    ),
    "required of an app, and its status": (
        lambda: checks(status("test", isRequired=True), rules=[ruleset("test", 9)]),
        "ready", True, "",
    ),
    "required and skipped": (
        lambda: checks(check(), check("e2e", "SKIPPED"), required=["e2e"]), "ready", True, "",
    ),
    "a failure while others run": (
        lambda: checks(check("lint", "FAILURE"), check(state="IN_PROGRESS")),
        "failing", False, "CI / lint failed",
    ),
    "a failure inside the grace period": (
        lambda: checks(check(state="FAILURE", age=5)), "failing", False, "",
    ),
    "a status in error": (lambda: checks(check(), status(state="ERROR")), "failing", False, ""),
    "a status expected": (lambda: checks(check(), status(state="EXPECTED")), "pending", False, ""),
    "timed out": (lambda: checks(check(state="TIMED_OUT")), "failing", False, ""),
    "a check and a status of one name": (
        lambda: checks(check(age=60), status("test", "FAILURE")), "failing", False, "",
    ),
    "optional failure": (
        lambda: checks(check(), check("lint", "FAILURE"), mergeStateStatus="UNSTABLE"),
        "failing", False, "still allow",
    ),
    "a failure on page two": (
        lambda: checks(*passes(100), check("late", "FAILURE")), "failing", False, "late",
    ),
    "three pages of successes": (lambda: checks(*passes(201)), "ready", True, ""),
    "a queued suite on page two": (
        lambda: checks(
            check(), suites=[*(suite("QUEUED", None) for _ in range(100)), suite("QUEUED", "Docs")]
        ),
        "pending", False, "Docs",
    ),
    "old failure, newer success": (lambda: rerun("FAILURE", "SUCCESS"), "ready", True, ""),
    "old success, newer failure": (lambda: rerun("SUCCESS", "FAILURE"), "failing", False, ""),
    "cancelled and replaced": (lambda: rerun("CANCELLED", "SUCCESS"), "ready", True, ""),
    "old success, newer queued": (lambda: rerun("SUCCESS", "QUEUED"), "pending", False, ""),
    "a failure, then a skip": (
        lambda: runs(TESTS_FAIL, TESTS_SKIPPED), "failing", False, "CI / test failed",
    ),
    "a failure, then a skip in its own suite": (
        lambda: checks(check(state="FAILURE"), check(state="SKIPPED", age=600), check("lint")),
        "failing", False, "",
    ),
    "a pass, then a skip": (
        lambda: runs(("SUCCESS", {"test": "SUCCESS"}), ("SKIPPED", {"test": "SKIPPED"})),
        "ready", True, "",
    ),
    "a failure, a pass, then a skip": (
        lambda: runs(TESTS_FAIL, ("SUCCESS", {"test": "SUCCESS"}), TESTS_SKIPPED),
        "ready", True, "",
    ),
    "cancelled by a run that skips it": (
        lambda: runs(("CANCELLED", {"test": "CANCELLED"}), TESTS_SKIPPED),
        "failing", False, "not run again",
    ),
    "a matrix fails, then is skipped unexpanded": (
        lambda: runs(MATRIX_FAILS, TESTS_SKIPPED), "failing", False, "test (3.11)",
    ),
    "a matrix fails, then is skipped with a placeholder": (
        lambda: runs(MATRIX_FAILS, ("SUCCESS", {"test (${{ m.v }})": "SKIPPED", "a": "SUCCESS"})),
        "failing", False, "",
    ),
    "a called workflow fails, then is skipped": (
        lambda: runs(("FAILURE", {"test / unit": "FAILURE"}), TESTS_SKIPPED), "failing", False, "",
    ),
    "a failure, then a run with no job": (
        lambda: runs(TESTS_FAIL, ("SKIPPED", {})), "failing", False, "",
    ),
    "a startup failure, then a run that skips all": (
        lambda: runs(("STARTUP_FAILURE", {}), ("SKIPPED", {"test": "SKIPPED"})),
        "failing", False, "",
    ),
    "a cancelled job has no namesake": (
        lambda: runs(
            ("CANCELLED", {"test (${{ m.v }})": "CANCELLED"}), ("SUCCESS", {"test (3)": "SUCCESS"})
        ),
        "ready", True, "",
    ),
    "a failed job has no namesake": (
        lambda: runs(MATRIX_FAILS, ("SUCCESS", {"test (3.13)": "SUCCESS", "docs": "SKIPPED"})),
        "ready", True, "",
    ),
    "a failed job has no namesake yet": (
        lambda: runs(TESTS_FAIL, ("IN_PROGRESS", {"lint": "IN_PROGRESS"})), "pending", False, "",
    ),
    "a failed job has no namesake, and the newer run fails": (
        lambda: runs(MATRIX_FAILS, ("FAILURE", {"lint": "FAILURE"})),
        "failing", False, "CI / lint failed",
    ),
    "a required job has no namesake": (
        lambda: runs(TESTS_FAIL, ("SUCCESS", {"lint": "SUCCESS"}), required=["test"]),
        "blocked", False, "test",
    ),
    "a job with no namesake fails a later re-run": (
        lambda: checks(
            check(age=900, within=suite(age=900)), check("e2e", "FAILURE", 300, suite("FAILURE"))
        ),
        "failing", False, "e2e",
    ),
    "a hand-started run on the head": (
        lambda: checks(check(), started_by("workflow_dispatch")), "failing", False, "",
    ),
    "code scanning on the head": (
        lambda: checks(check(), started_by("dynamic")), "failing", False, "",
    ),
    "queued again in its suite": (
        lambda: checks(check(state="QUEUED"), check(state="FAILURE")), "pending", False, "",
    ),
    "the older suite fails its re-run": (
        lambda: checks(
            check(age=900, within=suite(age=900)), check("test", "FAILURE", 300, suite("FAILURE"))
        ),
        "failing", False, "",
    ),
    "the older suite is queued again": (
        lambda: checks(
            check(age=900, within=suite(age=900)), check("test", "QUEUED", within=suite("QUEUED"))
        ),
        "pending", False, "",
    ),
    "the older suite was only slower to start": (
        lambda: checks(
            check(age=300, within=suite()), check("test", "FAILURE", 900, suite("FAILURE", age=900))
        ),
        "failing", False, "",
    ),
    "a workflow fails before its second job": (
        lambda: checks(check(within=suite("FAILURE"))), "failing", False, "CI failed",
    ),
    "a workflow is cancelled before its second job": (
        lambda: checks(check(within=suite("CANCELLED"))), "failing", False, "not run again",
    ),
    "a re-run passes before its suite says so": (
        lambda: checks(check(state="FAILURE"), check(age=600)), "ready", True, "",
    ),
    "cancelled, and its replacement has no job yet": (
        lambda: checks(
            check(state="CANCELLED", within=suite("CANCELLED")), suites=[suite("QUEUED", age=600)]
        ),
        "pending", False, "",
    ),
    "one name in two workflows": (
        lambda: checks(check(state="FAILURE"), check(age=600, within=suite(workflow="Docs"))),
        "failing", False, "",
    ),
    "one name in two events": (
        lambda: checks(check(state="FAILURE"), check(age=600, within=suite(event="push"))),
        "failing", False, "",
    ),
    "cancelled": (lambda: checks(check(state="CANCELLED")), "failing", False, "not run again"),
    "stale": (lambda: checks(check(), check("lint", "STALE")), "failing", False, ""),
    "just cancelled": (
        lambda: checks(check(), check("lint", "CANCELLED", 10)), "pending", False, "",
    ),
    "startup failure": (
        lambda: checks(check(), suites=[suite("STARTUP_FAILURE", "Docs")]),
        "failing", False, "Docs",
    ),
    "startup failure with no run": (
        lambda: checks(suites=[suite("STARTUP_FAILURE", None)]), "failing", False, "",
    ),
    "startup failure, replaced": (
        lambda: checks(check(age=600), suites=[suite("STARTUP_FAILURE")]), "ready", True, "",
    ),
    "all skipped": (
        lambda: checks(check(state="SKIPPED"), check("lint", "NEUTRAL")), "ready", False, "skipped",
    ),
    "a fork's run is held": (
        lambda: checks(status("cla"), suites=[suite("ACTION_REQUIRED")], isCrossRepository=True),
        "blocked", False, "Waiting for a person",
    ),
    "the test merge fails": (
        lambda: pull(potentialMergeCommit=commit(status(state="FAILURE"), oid=sha("trial"))),
        "failing", False, "",
    ),
    "the test merge meets a requirement": (
        lambda: pull(required=["e2e"], potentialMergeCommit=commit(status("e2e"), oid=sha("t"))),
        "ready", True, "",
    ),
    "conflict": (lambda: pull(**CONFLICT), "conflict", True, "conflicts with main"),
    "dirty, no checks": (lambda: checks(mergeStateStatus="DIRTY"), "conflict", False, ""),
    "mergeable unknown": (lambda: pull(**UNDECIDED), "pending", True, "worked out"),
    "behind": (lambda: pull(mergeStateStatus="BEHIND"), "behind", True, ""),
    "changes requested": (
        lambda: checks(check(state="IN_PROGRESS"), reviewDecision="CHANGES_REQUESTED"),
        "changes-requested", False, "",
    ),
    "an objection with no review rule": (
        lambda: pull(latestOpinionatedReviews=[review("CHANGES_REQUESTED")]),
        "changes-requested", True, "maintainer",
    ),
    "review required": (
        lambda: pull(reviewDecision="REVIEW_REQUIRED", **BLOCKED), "needs-review", True, "",
    ),
    "an open thread": (
        lambda: pull(reviewThreads=[thread()], **BLOCKED), "blocked", True, "threads",
    ),
    "an open thread on page two": (
        lambda: pull(reviewThreads=[*[thread(resolved=True)] * 100, thread()], **BLOCKED),
        "blocked", True, "threads: 1",
    ),
    "blocked for no reason": (lambda: pull(**BLOCKED), "blocked", True, "no reason"),
    "draft": (lambda: pull(isDraft=True), "draft", True, ""),
    "armed, checks running": (
        lambda: checks(check(state="IN_PROGRESS"), required=["test"], **armed(), **BLOCKED),
        "pending", False, "",
    ),
    "queued": (lambda: pull(**QUEUED), "queued", True, "position 2"),
    "ejected": (lambda: pull(**removed()), "failing", True, "failed checks"),
    "ejected, then pushed": (
        lambda: pull(commit(check(age=300), age=300), **removed()), "ready", True, "",
    ),
    "ejected, then armed": (lambda: pull(**removed(), **armed(300)), "ready", True, ""),
    "taken out by hand": (lambda: pull(**removed("manual")), "ready", True, ""),
    "left the queue to merge": (lambda: pull(**removed("merged")), "pending", True, ""),
    "merged by the queue": (
        lambda: pull(**merged(check()), **removed("merged"), required=["e2e"]),
        "merged", True, "checks passed",
    ),
    "merged, checks running": (
        lambda: pull(**merged(check(state="IN_PROGRESS"))), "merged", False, "not proven",
    ),
    "merged, no checks": (lambda: pull(**merged()), "merged", False, "not proven"),
    "merged just now": (lambda: pull(**merged(check(), age=5)), "merged", False, "not proven"),
    "merged, no commit yet": (lambda: pull(state="MERGED"), "merged", False, "not proven"),
    "merged, checks forbidden": (lambda: pull(**merged(Forbidden())), "merged", False, "missing"),
    "merged over a failed head": (
        lambda: checks(check(state="FAILURE"), **merged(check())), "merged", True, "",
    ),
    "merged, failing": (
        lambda: pull(**merged(check("deploy", "FAILURE"))), "merged-failing", False, "deploy",
    ),
    "merged, failing on page two": (
        lambda: pull(**merged(*passes(100), check("deploy", "FAILURE"))),
        "merged-failing", False, "",
    ),
    "merged into a stack": (
        lambda: pull(**merged(check()), baseRefName="part-1"),
        "merged", True, "part-1, not into main",
    ),
    "closed": (lambda: pull(state="CLOSED"), "closed", True, ""),
    "checks forbidden": (lambda: checks(status(), Forbidden()), "unknown", False, "missing"),
    "a failure beside forbidden checks": (
        lambda: checks(status(state="FAILURE"), Forbidden()), "failing", False, "",
    ),
    "rules forbidden": (lambda: pull(baseRef={"rules": Forbidden()}), "unknown", False, ""),
    "the rollup forbidden": (
        lambda: pull(commit() | {"statusCheckRollup": Forbidden()}), "unknown", False, "",
    ),
    "the commit forbidden": (
        lambda: pull(commit() | {"committedDate": Forbidden()}), "unknown", False, "",
    ),
    "only the fork forbidden": (lambda: pull(headRepository=Forbidden()), "ready", True, ""),
}  # fmt: skip


def verdict_of(github, push=None, **options):
    target = Target(Target.from_url(URL).repo, 7, push=push)
    facts = read(Gh("github.com", github.machine.variables, 60), target).facts(target)
    return judge(target, facts, 60, **options)


@pytest.fixture(autouse=True)
def _no_pause(monkeypatch):
    monkeypatch.setattr("gh_monitor._github.reader._SECONDS_BEFORE_SECOND_READ", 0)


@pytest.mark.parametrize("name", SITUATIONS)
def test_situation(github, name):
    build, verdict, green, words = SITUATIONS[name]
    github.put(build())
    found = verdict_of(github)
    assert (found.verdict, found.green) == (verdict, green)
    assert words in found.why
    assert found.next


# A server may leave empty whatever only names or describes something.
SPARE = ("id", "databaseId", "title", "description", "detailsUrl", "targetUrl", "completedAt")


def without_detail(value):
    if isinstance(value, list):
        return [without_detail(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: inner if key == "app" else without_detail(inner)
        for key, inner in value.items()
        if key not in SPARE
    } | {"id": "", "title": ""}


@pytest.mark.parametrize(
    "name",
    [
        "defaults",
        "one fast success",
        "a workflow is queued",
        "a failure on page two",
        "old failure, newer success",
        "old success, newer queued",
        "the older suite fails its re-run",
        "a re-run passes before its suite says so",
        "one name in two workflows",
        "cancelled",
        "startup failure",
        "a fork's run is held",
        "ejected",
        "merged, failing",
    ],
)
def test_no_verdict_rests_on_ids_links_or_the_rest_api(github, name):
    build, verdict, green, _ = SITUATIONS[name]
    github.put(without_detail(build()))
    github.intercept = lambda request: None if request.query else (404, {}, {})
    found = verdict_of(github)
    assert (found.verdict, found.green) == (verdict, green)


def test_a_forks_held_run_is_found_in_the_list_of_runs(github):
    github.put(checks(status("cla"), isCrossRepository=True))
    run = {"name": "CI", "workflow_id": 1, "event": "pull_request", "status": "completed"}
    github.workflow_runs = [run | {"conclusion": "action_required"}]
    found = verdict_of(github)
    assert (found.verdict, found.green) == ("blocked", False)
    assert found.why == "Waiting for a person: CI."
    github.workflow_runs.insert(0, run | {"conclusion": "success"})
    assert verdict_of(github).green
    for refusal, verdict in ((404, "ready"), (502, "unknown")):
        github.intercept = lambda request, code=refusal: None if request.query else (code, {}, {})
        assert verdict_of(github).verdict == verdict


# In order of precedence: (verdict, the pull request's fields, checks, suites, spoils green).
LAYERS = [
    ("closed", lambda: {"state": "CLOSED"}, list, list, False),
    ("queued", lambda: {"mergeQueueEntry": QUEUED["mergeQueueEntry"]}, list, list, False),
    ("pending", lambda: {"headRefOid": sha("new")}, list, list, True),
    ("conflict", lambda: {"mergeable": "CONFLICTING"}, list, list, False),
    ("failing", dict, lambda: [check("lint", "FAILURE")], list, True),
    ("failing", removed, list, list, False),
    ("changes-requested", lambda: {"reviewDecision": "CHANGES_REQUESTED"}, list, list, False),
    ("draft", lambda: {"isDraft": True}, list, list, False),
    ("behind", lambda: {"mergeStateStatus": "BEHIND"}, list, list, False),
    ("blocked", dict, list, lambda: [suite("ACTION_REQUIRED", "Docs")], True),
    ("unknown", dict, lambda: [Forbidden()], list, True),
    ("pending", dict, lambda: [check("e2e", "IN_PROGRESS")], list, True),
    ("needs-review", lambda: {"reviewDecision": "REVIEW_REQUIRED"}, list, list, False),
    ("blocked", lambda: {"required": ["absent"]}, list, list, True),
    ("blocked", lambda: BLOCKED, list, list, False),
]


def test_of_any_two_situations_the_first_decides_and_either_spoils_green(github):
    for first, second in itertools.combinations(LAYERS, 2):
        contexts, suites = [check(), *first[2](), *second[2]()], first[3]() + second[3]()
        github.put(checks(*contexts, suites=suites, **second[1]() | first[1]()))
        found = verdict_of(github)
        expected = (first[0], not (first[4] or second[4]))
        assert (found.verdict, found.green) == expected, (LAYERS.index(first), LAYERS.index(second))


def test_the_usual_read_is_one_request(github):
    github.put(pull())
    assert verdict_of(github).sha == HEAD
    assert len(github.requests) == 1


def test_green_is_about_the_merge_commit_once_merged(github):
    github.put(pull(**merged(check())))
    assert verdict_of(github).sha == MERGE


@pytest.mark.parametrize("event", ["schedule", "dynamic", "workflow_dispatch", "issue_comment"])
def test_a_run_that_the_merge_did_not_start_is_not_its_check(github, event):
    fields = merged(check(), started_by(event))
    fields["mergeCommit"]["checkSuites"].append(suite("FAILURE", "Nightly", event, 60))
    github.put(pull(**fields))
    found = verdict_of(github)
    assert (found.verdict, found.green) == ("merged", True)
    github.put(pull(**merged(started_by(event, "SUCCESS"))))
    assert not verdict_of(github).green


@pytest.mark.parametrize("event", ["push", "merge_group", "workflow_run", "an_event_of_tomorrow"])
def test_any_other_run_on_the_merge_commit_is(github, event):
    github.put(pull(**merged(check(), started_by(event))))
    assert verdict_of(github).verdict == "merged-failing"


@pytest.mark.parametrize(("branch", "verdict"), [("main", "ready"), ("feature", "failing")])
def test_a_push_to_the_default_branch_is_judged_like_a_merge(github, branch, verdict):
    github.put_commit(commit(check(), started_by("workflow_dispatch")), branch)
    target = Target(Target.from_url(URL).repo, branch=branch)
    facts = read(Gh("github.com", github.machine.variables, 60), target).facts(target)
    assert judge(target, facts, 60).verdict == verdict


def test_leaving_the_queue_is_believed_only_on_a_second_read(github):
    github.put(pull(**removed(None, age=1)))

    def merge_meanwhile(request):
        if len(github.requests) == 2:
            github.put(pull(**merged(check())))

    github.intercept = merge_meanwhile
    assert verdict_of(github).verdict == "merged"


@pytest.mark.parametrize(
    "answer", [(502, {}, "Bad gateway"), (200, {}, {"data": {"repository": {"object": None}}})]
)
def test_a_missing_page_is_never_green(github, answer):
    github.put(checks(*passes(101)))
    github.intercept = lambda request: answer if "after" in request.variables else None
    found = verdict_of(github)
    assert (found.verdict, found.green) == ("unknown", False)
    assert "page" in found.why


@pytest.mark.parametrize(
    ("pushed_ago", "committed_ago", "more", "verdict"),
    [
        (10, 3600, {}, "pending"),
        (300, 3600, {}, "pending"),
        (PATIENCE + 10, 3600, {}, "unknown"),
        (300, 200, {}, "ready"),
        (300, 200, {"replaced": HEAD[:7]}, "pending"),
        (300, 3600, {"arrived": True}, "ready"),
        (10, 3600, {"arrived": True, "replaced": HEAD}, "pending"),
    ],
)
def test_another_head_counts_only_if_it_came_after_the_push(
    github, pushed_ago, committed_ago, more, verdict
):
    github.put(pull(commit(check(age=committed_ago), age=committed_ago)))
    found = verdict_of(github, Push(sha("pushed"), github.clock() - pushed_ago, **more))
    assert (found.verdict, found.green) == (verdict, verdict == "ready")
    assert found.sha == (HEAD if verdict == "ready" else sha("pushed"))


def test_a_merge_that_missed_the_last_push_says_so(github):
    github.put(pull(**merged(check())))
    assert "not at the pushed" in verdict_of(github, Push(sha("late"), github.clock())).why


def test_mergeability_that_stays_unknown_is_unknown(github):
    github.put(pull(**UNDECIDED))
    found = verdict_of(github, undecided_for=PATIENCE + 1)
    assert (found.verdict, found.green) == ("unknown", False)


def test_the_grace_period_runs_on_githubs_clock(github):
    behind = github.clock() - 7200
    github.clock = lambda: behind
    github.put(checks(check(age=8)))
    assert verdict_of(github).verdict == "pending"


def test_an_older_server_is_asked_only_for_what_it_has(github):
    github.lacking = frozenset(
        {"mergeQueueEntry", "ADDED_TO_MERGE_QUEUE_EVENT", "WorkflowRun.event"}
    )
    github.put(pull(rules=[ruleset("e2e")]))
    assert verdict_of(github).verdict == "blocked"
    github.put(checks(check(state="FAILURE"), check(age=600, within=suite(event="push", age=600))))
    assert verdict_of(github).verdict == "failing"
    github.lacking |= {"Ref.rules"}
    github.put(pull())
    assert verdict_of(github).green


def test_no_null_in_an_answer_crashes_or_hides_a_failure(github):
    """Each value of a real answer is nulled in turn, as GitHub does under an error."""
    github.put(checks(check(), status(state="FAILURE"), rules=[ruleset("test")], **removed()))
    verdict_of(github)
    whole = json.dumps(github.execute(github.requests[0]))
    target = Target.from_url(URL)

    def places(value, path=()):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, inner in items:
            yield (*path, key)
            yield from places(inner, (*path, key)) if isinstance(inner, dict | list) else ()

    class Replayed(Gh):
        def _request(self, *arguments, body=b""):
            self.last = Response(200, {}, json.dumps(answer).encode(), github.clock())
            return self.last

    tried = list(places(json.loads(whole)))
    for path in tried:
        inner = answer = json.loads(whole)
        for key in path[:-1]:
            inner = inner[key]
        inner[path[-1]] = None
        try:
            facts = read(Replayed("github.com", {}, 60), target).facts(target)
        except UnreadableError as error:
            facts = error.problem
        assert not judge(target, facts, 60).green, path
    assert len(tried) > 80
