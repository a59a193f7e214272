"""The form in which a runner's output is written down."""

from typing import NamedTuple

from done_gate._events import Kind

Patterns = tuple[str, ...]
"""Each is matched against the lines of output without colours. The line that is quoted is the
first that fits the earliest pattern, so the most telling pattern comes first."""

N = r"[1-9]\d*"
"""A count that is not zero."""
COMPILES: tuple[Kind, ...] = ("build", "types")


class Runner(NamedTuple):
    """How one tool reports one kind of check."""

    commands: str
    """Programs with their actions, as `hook_core.programs` names them, separated by commas."""
    check: Kind
    language: str = ""
    passed: Patterns = ()
    failed: Patterns = ()
    empty: Patterns = ()
    """It found nothing to check."""
    marks: tuple[str, ...] = ()
    """Its summary holds one of these. Given them, it is known by its output behind any script."""
    also: tuple[Kind, ...] = ()
    """Other kinds that its pass vouches for, when it is known only by its output."""

    # How it behaves.
    silent: bool = False
    """It may print nothing when all is well."""
    hushes: tuple[str, ...] = ()
    """Options with which it is silent."""
    prebuilt: tuple[str, ...] = ()
    """Words of its command with which it builds nothing, and tests whatever was built last."""
    running_total: bool = False
    """It prints a result for each package, so only the end of its output proves a pass."""
    counts_apart: bool = False
    """Its count of passes has a line to itself, which says nothing of failures."""
    counts_modules: bool = False
    """It counts each module's tests apart, so only its whole output gives the total."""
    closing: str = ""
    """A line that it prints once, at the end. It tells two runs in one output apart."""

    # Its tests.
    tally: Patterns = ()
    """Lines with counts, such as `1 failed, 2 passed`. Several are added up."""
    number_last: bool = False
    """They are written as `Failed: 1` or `fail 1`."""
    total: str = ""
    """Its group is the number of all tests, where the tally has none for those that passed."""
    each_passed: str = ""
    each_skipped: str = ""
    """Without a tally, the line that it prints for each such test."""
    failures: Patterns = ()
    """Their group is the name of a test that failed. The first pattern that finds any counts."""
    place_before: str = ""
    place_after: str = ""
    """Their group is the file or the package of the failures that follow, or that came before."""

    @property
    def name(self) -> str:
        return self.commands.partition(",")[0]
