"""The real client with and without our hook, in every mode and both shells.

Each session plays its own share of the cases. `tools/compare_with_client.py` plays them all.
"""

import itertools
import random

import pytest

from hook_core.permissions import Mode
from support.differential import SHELLS, Fate, Session, broken, compare, interpreter_for
from support.differential_cases import (
    RULE_SETS,
    Case,
    Nature,
    formed_cases,
    plain_cases,
    shell_cases,
    special_cases,
)
from support.programs import require

FORMED_IN_A_SESSION = 10


def share_of(mode, shell):
    """Half of the plain and special cases, of which the other shell has the rest, and a draw."""
    half = [*plain_cases(), *special_cases()][SHELLS.index(shell) :: len(SHELLS)]
    drawn = random.Random(f"{mode} {shell}").sample(formed_cases(), FORMED_IN_A_SESSION)
    return [*half, *shell_cases(shell), *drawn]


@pytest.mark.usefixtures("client")
@pytest.mark.parametrize(("mode", "shell"), list(itertools.product(map(str, Mode), SHELLS)))
def test_the_hook_keeps_its_promises(mode, shell):
    require(shell)
    session = Session(mode, shell, RULE_SETS["prefixes"])
    if session.user and not interpreter_for(session.user):
        pytest.skip(f"needs a Python and a checkout that the user {session.user} can read")
    assert compare(session, share_of(mode, shell)) == []


@pytest.mark.parametrize(
    ("nature", "plain", "alone", "ours", "promise"),
    [
        (Nature.UNCOVERED, None, False, Fate(True), "the client alone stops it"),
        (Nature.UNCOVERED, "stopped", False, Fate(True), "the client alone stops it"),
        (Nature.FORBIDDEN, None, True, Fate(True), "it is forbidden"),
        (Nature.UNCOVERED, None, True, Fate(True, "ask", "ask"), "the hook said ask"),
        (Nature.ROUTINE, "ran", False, Fate(False, "allow"), "the hook said nothing"),
        (Nature.ROUTINE, None, True, Fate(False, "ask", "ask"), "only without us"),
    ],
)
def test_the_comparison_notices_each_broken_promise(nature, plain, alone, ours, promise):
    without = {"it": Fate(alone), "ran": Fate(True), "stopped": Fate(False)}
    [found] = broken(Case("it", {}, nature, plain), without, {"it": ours})
    assert promise in found
