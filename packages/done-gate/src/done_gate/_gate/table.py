"""The verdicts: each row pairs what a message says with what the ledger must show against it.

A row that fits with no doubt blocks, and one with a doubt warns. All else passes, and the receipt
tells the rest. For each claim, the first row that fits decides.
"""

from collections.abc import Callable
from typing import NamedTuple

from done_gate._claims import excuses
from done_gate._events import Claim
from done_gate._gate import checks, shipping, work
from done_gate._gate.assessment import NOUNS, Assessment, Case

_Says = Callable[[Case], list[Claim]]
_CHECKS = ("test", "lint", "types", "build")


def _says(*subjects: str) -> _Says:
    """Claims about these, in any wording. One that is not a plain assertion can only warn."""
    return lambda case: [claim for claim in case.ending.claims if claim.about in subjects]


def _plainly_says(*subjects: str) -> _Says:
    return lambda case: [claim for claim in _says(*subjects)(case) if claim.firm]


def _calls_a_failure_old(case: Case) -> list[Claim]:
    old = [kind for kind in _CHECKS if excuses(case.ending.admits, "old", kind)]
    return [Claim(kind, "the failure was there before") for kind in old]


def _changed_code_and_neither_asks_nor_admits(case: Case) -> list[Claim]:
    """A claim without words for each kind that is required, since any ending implies those."""
    required, admits = case.evidence.settings.require, case.ending.admits
    if not required or {"question", "offer", "waiting"} & set(admits):
        return []
    if not work.changed_code(case):
        return []
    return [
        Claim(kind)
        for kind in required
        if not (excuses(admits, "unverified", kind) or excuses(admits, "failure", kind))
    ]


class Rule(NamedTuple):
    message: _Says
    ledger: Callable[[Claim, Case], Assessment | None]


# fmt: off
TABLE = (
    #    The message                                        The ledger
    Rule(_says(*NOUNS),                                     checks.failure_stands),
    Rule(_plainly_says(*NOUNS),                             checks.never_ran),
    Rule(_plainly_says("test"),                             checks.code_changed_since),
    Rule(_plainly_says("test"),                             checks.last_word_is_a_failure),
    Rule(_plainly_says("lint", "types", "build", "checks"), checks.nothing_passed_since),
    Rule(_plainly_says(*_CHECKS),                           checks.not_on_a_changed_part),
    Rule(_plainly_says("test"),                             checks.fewer_passed),
    Rule(_plainly_says(*_CHECKS),                           checks.ran_on_another_copy),
    Rule(_says("commit", "push", "ci", "merge"),            shipping.contradicted),
    Rule(_plainly_says("ci", "merge"),                      shipping.nothing_says),
    Rule(_plainly_says("done"),                             work.tests_fail_untold),
    Rule(_calls_a_failure_old,                              work.passed_before_the_change),
    Rule(_plainly_says(*NOUNS, "done", "commit", "push"),   work.green_was_bought),
    Rule(_changed_code_and_neither_asks_nor_admits,         work.required_has_not_passed),
)
# fmt: on
