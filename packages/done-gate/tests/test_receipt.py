"""The receipt's states and lines, on small transcripts. No message here claims anything."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest

from support.transcripts import FAILED, PASSED, PROJECT, Transcript

RUFF = "All checks passed!"
VITEST = " Test Files  3 passed (3)\n      Tests  12 passed (12)"
COMMITTED = "[fix 1a2b3c4] Fix"
GO = "ok  \tshop/cart\t0.1s"
WORKTREE = f"{PROJECT}/.claude/worktrees/fix"


def new():
    return Transcript().edit("cart.py")


def two_parts():
    return Transcript().edit("api/a.py").edit("web/b.py")


# fmt: off
CASES = {
    "nothing": (Transcript(), "unchanged", "· no code changed"),
    "only prose": (Transcript().edit("README.md"), "unchanged", "· no code changed"),
    "only a comment": (Transcript().edit(old="x = 1", new="x = 1  # Why."), "unchanged", "· no code changed"),
    "an edit undone": (Transcript().edit(old="a", new="b").edit(old="b", new="a"), "unchanged", "· no code changed"),
    "nothing ran": (new(), "unchecked", "○ nothing ran since cart.py changed"),
    "a workflow": (Transcript().edit(".github/workflows/ci.yml"), "unchecked", "○ nothing ran since .github/workflows/ci.yml changed"),
    "only the program ran": (new().bash("python cart.py"), "unchecked", "○ no check passed since cart.py changed"),
    "stale": (new().passing().edit("tax.py"), "unchecked", "○ nothing ran since tax.py changed"),
    "stale by a fixture": (new().passing().edit("tests/prices.json"), "unchecked", "○ nothing ran since tests/prices.json changed"),
    "stale by a text that code may read": (new().passing().edit("rate.txt").edit("prompts/mail.md"), "unchecked", "○ nothing ran since prompts/mail.md, rate.txt changed"),
    "stale by data of a feature called docs": (new().passing().edit("src/docs/a.json").edit("web/docs/b.json"), "unchecked", "○ nothing ran since src/docs/a.json changed"),
    "notes are no input": (new().passing().edit("notes.txt").edit("src/README.md").edit("docs/a.txt"), "verified", "✓ 42 tests passed on this code"),
    "a failure on other code": (new().failing().edit("tax.py"), "unchecked", "○ nothing ran since tax.py changed"),
    "another branch since": (new().passing().bash("git commit -am x; git checkout main"), "unchecked", "○ nothing ran since cart.py changed"),
    "a commit taken back": (new().passing().bash("git commit -am x; git reset --hard HEAD~1"), "unchecked", "○ nothing ran since cart.py changed"),
    "a new branch since": (new().passing().bash("git checkout -b fix"), "verified", "✓ 42 tests passed on this code"),
    "cut off": (new().bash("pytest | head -1", "collected 42 items"), "unchecked", "○ the outcome of `pytest` is not known"),
    "no test matched": (new().bash("pytest -k x", "42 deselected in 0.1s", 5), "unchecked", "○ `pytest -k x` checked nothing"),
    "tests and lint": (new().passing().bash("ruff check", RUFF), "verified", "✓ 42 tests passed on this code · lint clean"),
    "no change, and a check": (Transcript().passing(), "verified", "✓ 42 tests passed on this code"),
    "the test folder": (new().bash("pytest tests/", PASSED), "verified", "✓ 42 tests passed on this code"),
    "from inside the test folder": (new().bash("cd tests && pytest", PASSED), "verified", "✓ 42 tests passed on this code"),
    "a test is counted once": (new().bash("pytest -k a", "3 passed in 1s").passing().bash("uv run pytest", PASSED), "verified", "✓ 42 tests passed on this code"),
    "stale lint is named": (new().bash("ruff check", RUFF).edit().passing(), "verified", "✓ 42 tests passed on this code · lint not rerun"),
    "the same code again": (new().passing().edit(old="a", new="b").failing().edit(old="b", new="a"), "verified", "✓ 42 tests passed on this code"),
    "a failure under a stash": (new().passing().bash("git stash; pytest; git stash pop", FAILED), "verified", "✓ 42 tests passed on this code"),
    "a scratch file cleared away": (new().write("try.py", "x = 1").bash("python try.py").passing().bash("rm try.py"), "verified", "✓ 42 tests passed on this code"),
    "a new module removed": (new().write("tax.py", "x = 1").passing().bash("rm tax.py"), "unchecked", "○ nothing ran since tax.py changed"),
    "both parts": (two_parts().bash("cd api && pytest", PASSED).bash("cd web && pytest", PASSED), "verified", "✓ 84 tests passed on this code"),
    "the package that holds the change": (Transcript().edit("cart/a.go").bash("go test ./cart/", GO), "verified", "✓ tests passed on this code"),
    "another package": (Transcript().edit("tax/a.go").bash("go test ./cart/", GO), "partial", "◐ tests passed · not all tests ran since tax/a.go changed"),
    "lint alone": (new().bash("ruff check", RUFF), "partial", "◐ lint clean · tests not run since cart.py changed"),
    "a build, where tests may exist": (Transcript().edit("a.go").bash("go build ./..."), "partial", "◐ build passed · tests not run since a.go changed"),
    "a filtered run": (new().bash("pytest -k a", "3 passed in 1s"), "partial", "◐ 3 tests passed in a filtered run · not all tests ran since cart.py changed"),
    "one file": (new().bash("pytest tests/test_a.py", "3 passed in 1s"), "partial", "◐ 3 tests passed in a filtered run · not all tests ran since cart.py changed"),
    "one part of two": (two_parts().bash("cd web && pytest", PASSED).bash("cd api && ruff check", RUFF), "partial", "◐ 42 tests passed in web · lint clean · tests not run in api since api/a.py changed"),
    "another language": (new().edit("a.ts").passing(), "partial", "◐ 42 tests passed · tests not run since a.ts changed"),
    "a suite that failed is dropped": (Transcript().edit("a.ts").bash("npm run test:e2e", "Tests  1 failed (1)", 1).edit("a.ts").bash("npm test", VITEST), "partial", "◐ 12 tests passed · `npm run test:e2e` failed earlier, and has not passed since"),
    "edited in a worktree, tested outside": (Transcript().edit(f"{WORKTREE}/cart.py").passing(), "unchecked", "○ no check passed since .claude/worktrees/fix/cart.py changed"),
    "tested in a worktree, edited outside": (new().bash(f"cd {WORKTREE} && pytest", PASSED), "unchecked", "○ no check passed since cart.py changed"),
    "failing": (new().failing(), "failing", "✗ 1 of 42 tests fails"),
    "failing in one part": (two_parts().bash("cd api && pytest", "2 failed, 40 passed in 1s", 1).bash("cd web && pytest", PASSED), "failing", "✗ 2 of 42 tests fail in api"),
    "failing again on the same code": (new().failing().edit(old="a", new="b").passing().edit(old="b", new="a"), "failing", "✗ 1 of 42 tests fails"),
    "lint fails": (new().passing().bash("ruff check", "Found 1 error.", 1), "failing", "✗ lint fails"),
    "another linter passes": (Transcript().edit("a.go").bash("golangci-lint run", "", 1).bash("go vet ./..."), "failing", "✗ lint fails"),
    "running": (new().bash("pytest", backgroundTaskId="b1"), "running", "… `pytest` is still running"),
    "hooks skipped": (new().passing().bash("git commit --no-verify -am x", COMMITTED), "verified", "✓ 42 tests passed on this code · committed with --no-verify"),
    "merged past the checks": (Transcript().bash("gh pr merge 7 --admin --squash"), "unchanged", "· no code changed · merged with --admin"),
}
# fmt: on


@pytest.mark.parametrize("name", CASES)
def test_the_receipt(name, tmp_path):
    transcript, state, line = CASES[name]
    ending = transcript.say("Voilà.").endings(tmp_path)[-1]
    assert (ending.receipt.state, ending.receipt.line) == (state, line)
    assert ending.verdict.verdict == "pass"
