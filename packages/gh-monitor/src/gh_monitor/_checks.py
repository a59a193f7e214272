"""What a commit's checks add up to. Pure."""

from collections import Counter
from dataclasses import dataclass

from gh_monitor._facts import WORST_FIRST, CheckOutcome, Facts, Requirement, Run
from gh_monitor._runs import current_runs, is_starting_again
from gh_monitor._target import Push


@dataclass(frozen=True, slots=True)
class Check:
    """One thing that counts towards green, and the run that decides it."""

    outcome: CheckOutcome
    run: Run
    required: bool = False

    @property
    def name(self) -> str:
        """As GitHub shows it: `CI / test`."""
        parts = filter(None, (self.run.suite.workflow, self.run.name))
        return " / ".join(dict.fromkeys(parts))


@dataclass(frozen=True, slots=True)
class Tally:
    """A commit's checks."""

    checks: tuple[Check, ...] = ()
    """One for each check that counts, the worst first."""
    failing: tuple[Check, ...] = ()
    """Those that failed, and those that were cancelled and got no replacement in time."""
    early: bool = False
    """Inside the grace period, when more checks may yet appear."""

    def having(self, *outcomes: CheckOutcome) -> list[Check]:
        return [check for check in self.checks if check.outcome in outcomes]

    @property
    def counts(self) -> Counter[CheckOutcome]:
        return Counter(check.outcome for check in self.checks)

    @property
    def unfinished(self) -> list[Check]:
        return [c for c in self.having("running", "cancelled") if c not in self.failing]

    @property
    def settled(self) -> bool:
        return not self.early and not self.unfinished

    @property
    def clean(self) -> bool:
        """At least one success, and nothing failing, unfinished or missing so far."""
        return self.counts.keys() - {"skipped"} == {"passed"}


def tally(facts: Facts, push: Push | None, grace: float) -> Tally:
    checks = _checks(facts)
    checks.sort(key=lambda check: (WORST_FIRST.index(check.outcome), check.run.ended_at))
    start = _grace_start(facts, push)

    def is_abandoned(run: Run) -> bool:
        last_sign = max(start, run.ended_at, run.started_at, run.suite.created_at)
        return facts.now - last_sign >= grace and not is_starting_again(run.suite, facts.commit)

    failed = [check for check in checks if check.outcome == "failed"]
    cancelled = [check for check in checks if check.outcome == "cancelled"]
    abandoned = [check for check in cancelled if is_abandoned(check.run)]
    return Tally(tuple(checks), (*failed, *abandoned), early=facts.now - start < grace)


def _checks(facts: Facts) -> list[Check]:
    pull = facts.pull
    is_shared = pull.state == "MERGED" if pull else facts.on_default_branch
    runs = current_runs(facts.commit, is_shared=is_shared)
    required: tuple[Requirement, ...] = ()
    if pull and pull.state != "MERGED":
        runs += current_runs(pull.trial, is_shared=False)
        required = pull.required

    checks = []
    for run in runs:
        is_required = run.required or any(_meets(run, wanted) for wanted in required)
        checks.append(Check(run.outcome, run, is_required))
    if facts.gap:
        return checks  # What is absent may only be unread.
    absent = [wanted for wanted in required if not any(_meets(run, wanted) for run in runs)]
    return checks + [Check("missing", Run(each.name, each.name, ""), True) for each in absent]


def arrived_at(facts: Facts) -> float:
    """The best that GitHub can say about when the commit was pushed: it keeps no such time."""
    commit = facts.commit
    signs = [suite.created_at for suite in commit.suites]
    signs += [at for run in commit.runs for at in (run.suite.created_at, run.started_at)]
    # A commit's date comes from its author's clock, which may run ahead.
    committed = commit.committed_at if commit.committed_at <= facts.now + 5 else 0
    return max(committed, min(filter(None, signs), default=0))


def _grace_start(facts: Facts, push: Push | None) -> float:
    """From when checks have had their chance to appear."""
    pull = facts.pull
    pushed = push.at + facts.skew if push else 0
    if pull is None:
        # The commit may bring finished checks along from another branch.
        return max(arrived_at(facts), pushed)
    if pull.state == "MERGED":
        return max(arrived_at(facts), pull.merged_at)
    start = max(arrived_at(facts), pull.created_at)
    if facts.commit.runs or facts.commit.suites:
        return start
    return max(start, pushed or pull.updated_at)


def _meets(run: Run, wanted: Requirement) -> bool:
    # A status does not name its app, so GitHub's own word on it decides.
    from_app = run.app == wanted.app if run.app else run.required
    return run.name == wanted.name and (not wanted.app or from_app)
