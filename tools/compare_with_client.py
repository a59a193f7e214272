"""Run the real Claude Code with and without our hook, and list each promise that the hook breaks.

    uv run python tools/compare_with_client.py [--mode MODE] [--shell SHELL] [--rules NAME]

It plays every case of tests/support/differential_cases.py in every mode, shell and set of rules,
where tests/test_against_client.py plays a sample. Exits 1 if it lists anything.
"""

import argparse
import itertools
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from hook_core.permissions import Mode
from support.differential import SHELLS, Session, compare
from support.differential_cases import (
    RULE_SETS,
    formed_cases,
    plain_cases,
    shell_cases,
    special_cases,
)

CASES_IN_A_SESSION = 130
"""Each request repeats the conversation, so a long session is slow."""


def broken_promises(session, cases):
    found = []
    for start in range(0, len(cases), CASES_IN_A_SESSION):
        found += compare(session, cases[start : start + CASES_IN_A_SESSION])
    return sorted(set(found))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--mode", action="append", choices=[mode.value for mode in Mode])
    parser.add_argument("--shell", action="append", choices=SHELLS)
    parser.add_argument("--rules", action="append", choices=RULE_SETS)
    chosen = parser.parse_args()
    modes = chosen.mode or [mode.value for mode in Mode]
    total = 0
    for mode, shell, rules in itertools.product(
        modes, chosen.shell or SHELLS, chosen.rules or RULE_SETS
    ):
        cases = [*plain_cases(), *special_cases(), *shell_cases(shell), *formed_cases()]
        found = broken_promises(Session(mode, shell, RULE_SETS[rules]), cases)
        print(f"{mode}, {shell}, {rules}: {len(found)} broken in {len(cases)} calls", flush=True)
        for promise, name in found:
            print(f"    {name!r} {promise}")
        total += len(found)
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
