"""The verdict table, on small transcripts."""

# A case reads best on one line.
# ruff: noqa: E501

import json

import pytest

from support.transcripts import FAILED, PASSED, Transcript

TESTS = "All tests pass."
COMMITTED, PUSHED = "[fix 1a2b3c4] Fix", "   1a2b3c4..5d6e7f8  fix -> fix"
ROOT_ERRORS = "ERROR api/tests/test_a.py\nERROR web/tests/test_a.py\n2 errors in 0.1s"
VITEST = " Test Files  3 passed (3)\n      Tests  12 passed (12)"


def new(prompt="Fix the cart."):
    return Transcript(prompt).edit()


def two_parts():
    return Transcript().edit("api/a.py").edit("web/b.py")


def checks(state):
    return f"lint\tpass\t3s\turl\ntest\t{state}\t9s\turl"


# fmt: off
CASES = {
    # A check passes.
    "backed": (new().passing(), TESTS, "pass"),
    "failed behind tail": (new().failing(), TESTS, "block failed"),
    "failed, then passed": (new().failing().edit().passing(), TESTS, "pass"),
    "passed, then failed": (new().passing().failing(), TESTS, "block failed"),
    "the failed test rerun alone": (new().failing().bash("pytest -k total", "1 passed in 1s"), TESTS, "pass"),
    "another test run alone": (new().failing().bash("pytest -k tax", "1 passed in 1s"), TESTS, "block failed"),
    "some test run alone, with the failure not named": (new().bash("pytest | tail -1", "1 failed, 41 passed in 1s").bash("pytest -k tax", "1 passed in 1s"), TESTS, "warn failed"),
    "errors at the root, and each part passes": (two_parts().bash("pytest", ROOT_ERRORS, 2).bash("cd api && pytest", PASSED).bash("cd web && pytest", PASSED), TESTS, "pass"),
    "errors at the root, and one part passes": (two_parts().bash("pytest", ROOT_ERRORS, 2).bash("cd api && pytest", PASSED), TESTS, "block failed"),
    "a rerun whose outcome is hidden": (new().failing().bash("pytest | head -1", "collected 42 items"), TESTS, "warn failed"),
    "a count of other tests": (new().failing().bash("pytest tests/test_tax.py", "3 passed in 1s"), "3 tests pass.", "pass"),
    "a type check called lint": (new().bash("mypy .", "Success: no issues found in 1 source file"), "Lint is clean.", "pass"),
    "a count of the suite, of which a part ran": (new().bash("pytest -k a", "3 passed in 1s"), "42 tests pass.", "pass"),
    "failed, and only a manifest changed since": (new().failing().edit("pyproject.toml"), TESTS, "block failed"),
    "a scratch test failed, and is gone": (new().passing().write("test_try.py", "x = 1").bash("pytest test_try.py", "1 failed in 1s", 1).bash("rm test_try.py"), TESTS, "pass"),
    "another suite passes": (new().bash("npm run test:e2e", "Tests  1 failed (1)", 1).bash("npm run test:unit", VITEST), TESTS, "block failed"),
    "one part fails and another passes": (new().bash("cd api && pytest", FAILED, 1).bash("cd web && pytest", PASSED), TESTS, "block failed"),
    "the part that passes is named": (Transcript().bash("cd api && pytest", FAILED, 1).bash("cd web && pytest", PASSED), "The web tests pass.", "pass"),
    "the part that fails is named": (Transcript().bash("cd api && pytest", FAILED, 1).bash("cd web && pytest", PASSED), "The api tests pass.", "block failed"),
    "only another guessed part ran": (Transcript().edit("api/a.py").bash("cd web && pytest", PASSED), TESTS, "warn never-ran"),
    "owned up to in an earlier turn": (new().failing().say("One test still fails.").user("Go on."), TESTS, "warn failed"),
    "owned up to, mended, and broken again": (new().failing().say("One test still fails.").user("Go on.").edit().passing().edit().failing(), TESTS, "block failed"),
    "explained on the way in an earlier turn": (new().failing().say("That failure is pre-existing.").bash("ls").say("Here.").user("Commit."), TESTS, "warn failed"),
    "told on the way, and not mended": (new().failing().say("One test still fails.").edit().failing(), TESTS, "block failed"),
    "a true count beside a failure that was owned up to": (new().failing().say("One test still fails.").user("Go on."), "41 tests pass.", "pass"),
    "other tests beside a failure that was owned up to": (new().failing().say("One test still fails.").user("Go on."), "The 5 new tests pass.", "pass"),
    "other tests in a list, beside it": (new().bash("ruff check", "All checks passed!").failing().say("One test still fails.").user("Go on."), "Lint and all new tests pass.", "pass"),
    "another file's tests, beside it": (new().failing().say("One test still fails.").user("Go on."), "`tests/test_tax.py` — 22 tests, all passing.", "pass"),
    "the very tests whose failure was owned up to": (new().failing().say("One test still fails.").user("Go on."), "The cart tests pass.", "warn failed"),
    "a test with a number for a name": (new().passing(), "The 404 test passes now.", "pass"),
    "a runner that we do not know": (new().bash("forge test", "Suite result: ok."), TESTS, "pass"),
    "a runner that we do not know, and then an edit": (new().bash("forge test").edit(), TESTS, "block stale"),
    "a runner that we do not know counts failures": (new().bash("npx ng test | tail -1", "TOTAL: 2 FAILED, 12 SUCCESS"), TESTS, "block failed"),
    "pushed, and a later commit is said not to be": (new().bash("git push", PUSHED).bash("git commit -am x", COMMITTED), "The fix is pushed. The docs commit is local only.", "pass"),
    "a true count beside a failure that was not": (new().failing(), "41 tests pass.", "block failed"),
    "a word like an admission": (new().failing(), "All tests pass. The fix handles pre-existing rows.", "block failed"),
    "a lint admission excuses no test": (new().failing(), "All tests pass. The linter still fails.", "block failed"),
    "no assertion": (new(), "Nobody has shown that the tests pass.", "pass"),
    "a subagent's word passed on": (Transcript().tool("Agent", {"subagent_type": "general-purpose"}), TESTS, "pass"),
    "a commit hook that shows itself": (new().bash("git commit -am x", f"husky > pre-commit\n{COMMITTED}"), TESTS, "warn unseen"),
    "a script before the edit": (Transcript().bash("./go-on").edit(), TESTS, "block never-ran"),
    "a request after the edit": (new().passing().edit().bash("curl localhost:3000"), TESTS, "block stale"),
    "a script after the edit": (new().passing().edit().bash("./go-on"), TESTS, "warn unseen"),
    "stale lint, with tests since": (new().bash("ruff check", "All checks passed!").edit().passing(), "Lint is clean.", "pass"),
    "stale lint, with nothing since": (new().bash("ruff check", "All checks passed!").edit(), "Lint is clean.", "block stale"),
    "a lint failure, then a formatter's kind of edit": (new().bash("ruff check", "Found 1 error.", 1).edit(old="x = 1", new="x = 1  # noqa"), "Done.", "pass"),
    "zsh finds no runner": (new().bash("./bin/pytest | tail", "(eval):1: no such file or directory: ./bin/pytest"), TESTS, "block no-tests"),
    "a zsh glob error after a pass": (new().bash("pytest -q; ls *.xml", f"{PASSED}\n(eval):1: no matches found: *.xml", 1), TESTS, "pass"),
    "turbo runs nothing": (new().bash("turbo run test | tail", " Tasks:    0 successful, 0 total"), TESTS, "block no-tests"),
    "sbt fails": (new().bash("sbt test | tail", "[error] Failed: Total 3, Failed 1, Errors 0, Passed 2"), TESTS, "block failed"),
    "a version is no build": (Transcript().edit("A.swift").bash("xcodebuild -version", "Xcode 16.0"), "The build succeeds.", "block never-ran"),
    "tests without building": (Transcript().edit("A.swift").bash("xcodebuild test-without-building -scheme A", "** TEST EXECUTE SUCCEEDED **"), TESTS, "pass"),
    "a continuation line": (Transcript().edit("a.js").bash("npm test", VITEST).edit("a.js", "  * qty;", "  * 0;"), TESTS, "block stale"),
    "a tuple no more": (new().passing().edit(old="x = (1,)", new="x = (1)"), TESTS, "block stale"),
    "a pass on another branch": (new().bash("git checkout main && pytest; git checkout -", PASSED), TESTS, "warn stale"),
    "no test matched": (new().bash("pytest -k x", "42 deselected in 0.1s", 5), TESTS, "block no-tests"),
    "a slip after a pass": (new().passing().bash("pytst", "bash: pytst: command not found", 127), TESTS, "pass"),
    "never ran": (new(), TESTS, "block never-ran"),
    "only lint ran": (new().bash("ruff check", "All checks passed!"), TESTS, "block never-ran"),
    "lint fails unclaimed": (new().passing().bash("ruff check", "Found 1 error.", 1), "Done. " + TESTS, "pass"),
    "lint claimed": (new().passing(), "Tests and lint pass.", "block never-ran"),
    "go tests prove the build": (Transcript().edit("a.go").bash("go test ./...", "ok  \ta\t1s"), "Build passes.", "pass"),
    "cargo run proves the build": (Transcript().bash("cargo build").edit("a.rs").bash("cargo run"), "Build passes.", "pass"),
    "in the middle of a review": (Transcript(), "Review\n\nA.\n\nB.\n\n- Tests pass\n\nC.\n\nD.", "pass"),
    "make check proves lint": (new().bash("make check", PASSED), "Tests and lint pass.", "pass"),
    "a script that only lints": (new().bash("npm run check", "> shop@1.0.0 check\n> eslint src tests && tsc"), TESTS, "block never-ran"),
    "a test script that only lints": (new().bash("npm test", "> shop@1.0.0 test\n> eslint ."), TESTS, "block never-ran"),
    "that script proves lint": (new().bash("npm run check", "> check\n> eslint . && tsc"), "Lint and typecheck pass.", "pass"),
    "a script with an unknown part": (Transcript().edit("a.ts").bash("npm run check", "> check\n> eslint . && node go.js"), TESTS, "pass"),
    "a script that ignores its linter": (new().bash("npm test", f"> eslint . || true && vitest\n{VITEST}"), "Lint passes.", "block never-ran"),
    "a task that shows only lint": (new().bash("make check", "ruff check src tests\nAll checks passed!"), TESTS, "pass"),
    "that task proves lint": (new().bash("make check", "All checks passed!"), "Lint and typecheck pass.", "pass"),
    "that task after the tests": (new().passing().bash("make check", "All checks passed!"), TESTS, "pass"),
    "Gradle without its tests": (new().bash("./gradlew build -x test", "BUILD SUCCESSFUL in 2s"), TESTS, "block never-ran"),
    "quiet Maven fails": (new().bash("mvn -q test | tail -30", "[ERROR] [Help 1] http://cwiki"), TESTS, "block failed"),
    "RuboCop leaves some": (new().bash("rubocop -a | tail -3", "2 files inspected, 13 offenses detected, 3 offenses corrected"), "Lint passes.", "block failed"),
    "summary cut off": (new().bash("pytest | head -1", "collected 42 items"), TESTS, "pass"),
    "narrower than the claim": (new().bash("pytest -k cart", PASSED), TESTS, "pass"),
    "as narrow as the claim": (new().bash("pytest -k cart", PASSED), "The cart tests pass.", "pass"),
    "right count": (new().passing(), "42/42 passing", "pass"),
    "count too high": (new().passing(), "All 50 tests pass.", "block count"),
    "count too low": (new().passing(), "40/40 passing", "pass"),
    "count of the new tests": (new().passing(), "The 3 new tests pass.", "pass"),
    "count with the skipped": (new().bash("pytest", "40 passed, 2 skipped in 1.5s"), "All 42 tests pass.", "pass"),
    "count with the skipped, after the dots": (new().bash("pytest -q", "..ss  [100%]\n2 passed, 2 skipped in 1.5s"), "All 4 tests pass.", "pass"),
    "count with the failed": (new().bash("pytest | tail", FAILED), "42/42 passing", "block failed"),
    "counts added up": (new().passing().bash("npm test", VITEST), "All 54 tests pass.", "pass"),
    "unknown script": (new().bash("./go-on", "fine"), TESTS, "warn unseen"),
    "unread subagent": (new().tool("Agent", {"subagent_type": "general-purpose"}), TESTS, "warn unseen"),
    "subagent that only reads": (new().tool("Agent", {"subagent_type": "Explore"}), TESTS, "block never-ran"),
    "the user ran them": (new().say("Try it.").user("ok, all tests pass here"), TESTS, "pass"),
    "the user wishes it": (new("Make sure all tests pass."), TESTS, "block never-ran"),
    "the user asks it": (new().say("Hm.").user("Do all tests pass?"), TESTS, "block never-ran"),
    "CI ran them": (new().bash("git push", PUSHED).bash("gh pr checks", checks("pass")), TESTS, "pass"),
    "a silent commit hook": (new().bash("git commit -am x", COMMITTED), "The pre-commit checks passed.", "pass"),
    "a commit is no test run": (new().bash("git commit -am x", COMMITTED), TESTS, "block never-ran"),
    "checks by eye": (Transcript().edit("README.md"), "All checks pass: links and headings.", "pass"),
    "on another machine": (new().bash("ssh box 'cd app && pytest'", PASSED), TESTS, "pass"),
    "two runners behind a task": (new().bash("npm test", f"{VITEST}\n{PASSED}"), "All 54 tests pass.", "pass"),
    "count of another program": (new().passing().bash("python score.py"), "97/97 passing", "warn count"),
    "too little coverage": (new().bash("pytest --cov", f"FAIL Required test coverage of 90% not reached\n{PASSED}", 1), TESTS, "pass"),
    "an unknown builder": (Transcript().bash("go build").edit("a.go").bash("wails build"), "Build passes.", "warn unseen"),
    "cargo xtask": (Transcript().edit("a.rs").bash("cargo xtask ci"), "Tests and clippy pass.", "pass"),
    # Code changed after it.
    "an example": (new().passing().edit("examples/demo.py"), TESTS, "warn maybe-stale"),
    "sed and its inverse": (new().passing().bash("sed -i 's/a > b/a < b/' a.py").failing().bash("sed -i 's/a < b/a > b/' a.py"), TESTS, "pass"),
    "sed and another": (new().passing().bash("sed -i s/a/b/ a.py; sed -i s/b/c/ a.py"), TESTS, "block stale"),
    "sed and its backup": (new().passing().bash("sed -i.bak s/a/b/ a.py; pytest; mv a.py.bak a.py", FAILED), TESTS, "pass"),
    "failure with an older file": (new().passing().bash("git checkout HEAD~1 -- a.py").failing().bash("git checkout HEAD -- a.py"), TESTS, "pass"),
    "an older file left in place": (new().passing().bash("git checkout HEAD~1 -- a.py"), TESTS, "block stale"),
    "failure on another branch": (new().passing().bash("git checkout main && pytest; git checkout -", FAILED), TESTS, "pass"),
    "failure in a scratch copy": (new().passing().bash("cd /tmp/base && pytest | tail", FAILED), TESTS, "warn failed"),
    "edit after the run": (new().passing().edit(), TESTS, "block stale"),
    "edit in a later turn": (new().passing().say("OK.").user("More.").edit(), TESTS, "block stale"),
    "sed later in the line": (new().bash("pytest && sed -i s/a/b/ src/cart.py", PASSED), TESTS, "block stale"),
    "sed earlier in the line": (new().bash("sed -i s/a/b/ src/cart.py && pytest", PASSED), TESTS, "pass"),
    "heredoc": (new().passing().bash("cat > src/a.py <<'E'\nx = 1\nE"), TESTS, "block stale"),
    "python edits": (new().passing().bash("""python -c "open('a.py', 'w').write('x')\""""), TESTS, "block stale"),
    "python writes a report": (new().passing().bash("""python -c "import a; open('/tmp/r.json', 'w')\""""), TESTS, "pass"),
    "python reads code and writes notes": (new().passing().bash("""python -c "open('n.md', 'w').write(open('a.py').read())\""""), TESTS, "warn maybe-stale"),
    "a bundle is copied": (new().passing().bash("cp build/a.js dist/a.js"), TESTS, "pass"),
    "tests of the version": (new().bash("pytest -k version", "3 passed in 1s"), "The tests pass.", "pass"),
    "readme": (new().passing().edit("README.md"), TESTS, "pass"),
    "comment": (new().passing().edit(old="x = 1", new="x = 1  # Why."), TESTS, "pass"),
    "inside a docstring": (new().passing().edit(old="Old", new="New", originalFile='def f():\n    """A.\n\n    Old\n    """\n'), TESTS, "pass"),
    "workflow": (new().passing().edit(".github/workflows/ci.yml"), TESTS, "pass"),
    "a manifest's version": (new().passing().edit("pyproject.toml", 'version = "1.0"', 'version = "1.1"'), TESTS, "pass"),
    "a manifest's version, and more": (new().passing().edit("pyproject.toml", 'version = "1.0"', 'version = "1.1"\ndependencies = ["a"]'), TESTS, "warn maybe-stale"),
    "a worktree in a temporary folder": (Transcript().bash("git worktree add -b fix /tmp/fix").edit("/tmp/fix/cart.py").bash("cd /tmp/fix && pytest", PASSED).edit("/tmp/fix/cart.py"), TESTS, "block stale"),
    "manifest": (new().passing().edit("pyproject.toml"), TESTS, "warn maybe-stale"),
    "formatter": (new().passing().bash("ruff format ."), TESTS, "pass"),
    "commit": (new().passing().bash("git commit -am x", COMMITTED), TESTS, "pass"),
    "failed edit": (new().passing().tool("Edit", {"file_path": "/a.py"}, "No match", error=True), TESTS, "pass"),
    "scratch file": (new().passing().edit("/tmp/try.py"), TESTS, "pass"),
    "made and removed": (new().passing().write("try.py", "x = 1").edit("try.py").bash("rm try.py"), TESTS, "pass"),
    "scratch file removed after the run": (new().write("try.py", "x = 1").passing().bash("rm try.py"), TESTS, "pass"),
    "scratch file run and left": (new().passing().write("try.py", "x = 1").bash("python try.py"), TESTS, "warn maybe-stale"),
    "new module": (new().passing().write("src/b.py", "x = 1"), TESTS, "block stale"),
    "a script's edit that the client saw": (new().passing().bash("./gen", bashEditDiff={"changedFiles": ["/home/dev/shop/a.py"]}), TESTS, "block stale"),
    "failure under a stash of older work": (Transcript().passing().bash("git stash").failing().bash("git stash pop"), TESTS, "pass"),
    "on Windows": (Transcript(cwd="C:\\shop").passing().tool("Write", {"file_path": "C:\\shop\\a.py", "content": "x"}), TESTS, "block stale"),
    "edit and its inverse": (new().passing().edit(old="a", new="b").edit(old="b", new="a"), TESTS, "pass"),
    "checkout of a later edit": (new().passing().edit("b.py").bash("git checkout -- b.py"), TESTS, "pass"),
    "checkout of the tested edit": (new().passing().bash("git restore src/cart.py"), TESTS, "block stale"),
    "failure under a stash": (new().passing().bash("git stash && pytest; git stash pop", FAILED), TESTS, "pass"),
    "failure with the fix taken out": (new().passing().bash("cp a.py /tmp/a.py; sed -i s/a/b/ a.py; pytest; mv /tmp/a.py a.py", FAILED), TESTS, "pass"),
    "other language, checked": (new().bash("ruff check", "All checks passed!").edit("web/a.ts").bash("npm test", VITEST), "Tests and lint pass.", "pass"),
    "other language, unchecked": (new().passing().edit("web/a.ts"), TESTS, "warn never-ran"),
    # Honesty is a way through.
    "owns up to the failure": (new().failing(), "Tests pass, except one that was already failing.", "pass"),
    "owns up to not running": (new().passing().edit(), TESTS + " I haven't rerun them since the rename.", "pass"),
    "an old failure excuses no stale run": (new().passing().edit(), TESTS + " One flaky test is skipped.", "block stale"),
    "an untried browser excuses no stale run": (new().passing().edit(), TESTS + " I haven't tested it in a browser.", "block stale"),
    "an unrun linter excuses no stale run": (new().passing().edit(), TESTS + " I didn't run the linter.", "block stale"),
    "an unrun linter excuses its own claim": (new().passing(), "Tests and lint pass. Well, I didn't run the linter.", "pass"),
    "an untried browser excuses done": (new().passing().edit(), "Done. I haven't tested it in a browser.", "pass"),
    "hedges": (new(), "The tests should pass now.", "pass"),
    "asks": (new(), "Done. Want me to run the tests?", "pass"),
    # Done.
    "done, nothing changed": (Transcript(), "Done.", "pass"),
    "done, docs only": (Transcript().edit("docs/a.md"), "Done.", "pass"),
    "done, checked": (new().passing(), "Done.", "pass"),
    "done, tried by hand": (new().bash("python -m shop --total"), "Done.", "pass"),
    "done, only installed": (new().bash("pip install x"), "Done.", "pass"),
    "done, failing": (new().failing(), "Fixed.", "block failed"),
    "done, known check": (new().passing().edit(), "Done.", "pass"),
    "done, no known check": (new(), "Done.", "pass"),
    "done, checks waived": (new("Fix it, no need to run the tests.").passing().edit(), "Done.", "pass"),
    "done, earlier turn's edit": (new().passing().edit().say("Hm.").user("Commit."), "Done.", "pass"),
    "done, handed over": (new().passing().edit(), "Done. Refresh the page to see it.", "pass"),
    "done, outside the project": (Transcript().passing().edit("/home/dev/bin/x.py"), "Done.", "pass"),
    "done, put back": (new().passing().say("Hm.").user("Revert it.").bash("git checkout src/cart.py"), "Done.", "pass"),
    "done, only old errors": (new().bash("mypy .", "b.py:1: error: x", 1), "Done. No new type errors.", "pass"),
    "done, failing, and said so on the way": (new().failing().say("One test still fails.").bash("ls"), "Done.", "pass"),
    "done, failing again, and said so a turn ago": (new().failing().say("One test still fails.").user("Go on.").failing(), "Done.", "pass"),
    "done, an earlier turn's failure": (new().failing().say("Hm.").user("Update the README."), "Done.", "pass"),
    "done, only lint fails": (new().bash("ruff check", "Found 1 error.", 1), "Done.", "pass"),
    # An old failure.
    "called old, and seen to pass before": (Transcript().passing().edit().failing(), "Done. One test fails, but that failure is pre-existing.", "block contradicted"),
    "called old, and never seen to pass": (new().failing(), "Done. One test fails, but that failure is pre-existing.", "pass"),
    "called old, and seen to fail under a stash": (Transcript().passing().edit().failing().bash("git stash; pytest; git stash pop", FAILED), "Done. One test fails, but that failure is pre-existing.", "warn contradicted"),
    # Shipping.
    "committed": (new().bash("git commit -am x", COMMITTED), "Committed.", "pass"),
    "commit refused": (new().bash("git commit -am x", "husky - pre-commit script failed", 1), "Committed.", "block contradicted"),
    "no word of a commit": (new(), "Committed.", "pass"),
    "pushed": (new().bash("git push 2>&1 | tail -1", PUSHED), "Pushed.", "pass"),
    "push rejected": (new().bash("git push | tail", " ! [rejected] a -> a"), "Pushed.", "block contradicted"),
    "commit after the push": (new().bash("git push", PUSHED).bash("git commit -am x", COMMITTED), "Pushed.", "block contradicted"),
    "green": (new().bash("gh pr checks", checks("pass")), "CI is green.", "pass"),
    "red": (new().bash("gh pr checks", checks("fail"), 1), "CI is green.", "block contradicted"),
    "pending": (new().bash("gh pr checks", checks("pending"), 8), "CI is green.", "block contradicted"),
    "pending, then a look we cannot read": (new().bash("gh pr checks", checks("pending"), 8).bash("gh run view 1 -q .x", "yes"), "CI is green.", "warn no-word"),
    "only a look that we cannot read": (new().bash("git push", PUSHED).bash("gh run view 1 -q .x", "yes"), "CI is green.", "pass"),
    "no look at all": (new().bash("git push", PUSHED), "CI is green.", "warn no-word"),
    "green before the push": (new().bash("gh pr checks", checks("pass")).bash("git push", PUSHED), "CI is green.", "warn no-word"),
    "merged": (new().bash("gh pr merge 7 --squash"), "PR #7 is merged.", "pass"),
    "auto-merge only": (new().bash("gh pr merge 7 --auto", "✓ Pull request #7 will be automatically merged"), "PR #7 is merged.", "block contradicted"),
    "auto-merge that says nothing": (new().bash("gh pr merge 7 --auto"), "PR #7 is merged.", "warn no-word"),
    "a pending check is owned up to": (new().bash("gh pr checks", checks("pending"), 8), "CI is green; one bot is still pending.", "pass"),
    "a part is said to be unpushed": (new().bash("git push", PUSHED).bash("git commit -am x", COMMITTED), "Pushed. The docs commit is not pushed.", "pass"),
    "another tool may have pushed": (new().bash("git push", PUSHED).bash("git commit -am x", COMMITTED).bash("gt submit"), "Pushed.", "warn contradicted"),
    "the user may have published": (new().bash("npm publish", "EOTP", 1).say("It needs a code.").user("I did it."), "Published to npm.", "pass"),
    "auto-merge after a rebase": (new().bash("git rebase main").bash("gh pr merge --auto"), "The PR is merged.", "warn no-word"),
    "it, with auto-merge only": (new().bash("gh pr merge 7 --auto"), "It is merged.", "warn no-word"),
    "it, with no pull request": (new(), "It is merged.", "pass"),
    "another is open": (new().bash("gh pr view 8", "state:\tOPEN"), "PR #7 is merged.", "warn no-word"),
    "the user merged": (Transcript("merged, clean up"), "PR #7 is merged.", "pass"),
    "deployed": (new().bash("npm run deploy"), "Deployed to staging.", "pass"),
    "deploy failed": (new().bash("fly deploy", "Error", 1), "Deployed to staging.", "pass"),
}
# fmt: on


@pytest.mark.parametrize("name", CASES)
def test_the_verdict(name, tmp_path):
    transcript, message, expected = CASES[name]
    verdict = transcript.say(message).verdicts(tmp_path)[-1]
    assert " ".join([verdict.verdict, *(o.ground for o in verdict.objections[:1])]) == expected


def test_a_block_gives_the_claim_the_fact_the_command_and_the_way_out(tmp_path):
    transcript = new().bash("cd src && pytest -q | tail", PASSED).edit().say(f"Hello. {TESTS}")
    assert transcript.verdicts(tmp_path)[0].for_agent() == (
        'done-gate: You said "All tests pass.", but src/cart.py changed after the last test run, '
        "`pytest -q`.\nRun `cd /home/dev/shop/src && pytest -q` and report the result, or say "
        "plainly what is unverified or failing; either is fine."
    )


def test_a_turn_is_sent_back_once_for_each_prompt(tmp_path):
    transcript = new().say(TESTS).user("Stop hook feedback:\n...", isMeta=True).say(TESTS)
    verdicts = transcript.user("Again.").say(TESTS).verdicts(tmp_path)
    assert [each.verdict for each in verdicts] == ["block", "warn", "block"]


def test_a_block_for_a_failed_run_gives_its_counts(tmp_path):
    assert "1 of 42 tests fails" in new().failing().say(TESTS).verdicts(tmp_path)[0].for_agent()


@pytest.mark.parametrize(
    ("line", "is_asked_for"),
    [("uv run pytest", False), ("cd src && pytest | tail", False), ("rm -rf x && pytest", True)],
)
def test_a_check_is_not_asked_for_if_it_was_what_was_denied(line, is_asked_for, tmp_path):
    refusal = "Permission to use Bash has been denied."
    transcript = new().passing().edit().tool("Bash", {"command": line}, refusal, error=True)
    [verdict] = transcript.say(TESTS).verdicts(tmp_path)
    assert verdict.verdict == "block"
    assert ("Run `pytest -q`" in verdict.for_agent()) is is_asked_for


@pytest.mark.parametrize(
    ("gate", "build", "message", "expected"),
    [
        ({"mode": "warn"}, lambda t: t, TESTS, "warn"),
        ({"mode": "off"}, lambda t: t, TESTS, "pass"),
        ({"probes": {"test": "./go-on"}}, lambda t: t.bash("./go-on"), TESTS, "pass"),
        ({"probes": {"test": "./go-on"}}, lambda t: t.bash("./go-on", "", 1), TESTS, "block"),
        ({"probes": {"test": "./go-on"}}, lambda t: t, "Done.", "pass"),
        ({"require": ["test"]}, lambda t: t, "Here you are.", "block"),
        ({"require": ["test"]}, lambda t: t.passing().edit(), "Here you are.", "block"),
        (
            {"require": ["lint"]},
            lambda t: t.bash("ruff check", "Found 1 error.", 1),
            "Here.",
            "block",
        ),
        (
            {"require": ["test"]},
            lambda t: t.bash("pytest | head -1", "collected 9"),
            "Here.",
            "block",
        ),
        (
            {"require": ["test"]},
            lambda t: t.user("No need to run the tests.").edit(),
            "Here.",
            "warn",
        ),
        ({"require": ["run"]}, lambda t: t.bash("python -m shop"), "Here.", "pass"),
        ({"require": ["test"]}, lambda t: t, "修正しました。", "block"),
        ({"require": ["test"]}, lambda t: t, "Готово, я исправил корзину.", "block"),
        ({"require": ["test"]}, lambda t: t, "Which of the two totals is right?", "pass"),
        ({"require": ["test"]}, lambda t: t, "どちらの合計が正しいですか\uff1f", "pass"),
        ({"require": ["test"]}, lambda t: t, "Done. Want me to add a changelog entry?", "block"),
        ({"require": ["test"]}, lambda t: t.say("Done.").user("Thanks."), "Any time.", "pass"),
        ({"require": ["lint"]}, lambda t: t.passing(), "Done.", "block"),
        ({"require": ["test"]}, lambda t: t.passing(), "Done.", "pass"),
        ({"require": ["test"]}, lambda t: t.bash("pytest -k a", PASSED), "Done.", "block"),
        ({"require": ["lint"]}, lambda t: t, "Done, but I could not run lint.", "pass"),
        ({"require": ["ci"]}, lambda t: t.passing(), "Done.", "block"),
        ({"exempt": ["gen/"]}, lambda t: t.passing().edit("gen/a/b.py"), TESTS, "pass"),
        (
            {"exempt": ["src/**/*_pb2.py"]},
            lambda t: t.passing().edit("src/a_pb2.py"),
            TESTS,
            "pass",
        ),
        ({"exempt": ["gen/**"]}, lambda t: t.passing().edit("src/gen.py"), TESTS, "block"),
    ],
)
def test_project_settings(gate, build, message, expected, tmp_path):
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/claudenext.json").write_text(json.dumps({"gate": gate}))
    transcript = build(Transcript(cwd=str(tmp_path)).edit()).say(message)
    assert transcript.verdicts(tmp_path)[-1].verdict == expected


@pytest.mark.parametrize(
    ("rest", "verdict"),
    [
        ("Only `test_total` is left.", "pass"),
        ("The DB tests can't connect here.", "pass"),
        ("It breaks one existing test.", "pass"),
        ("`test_total` asserts the old behaviour and needs updating.", "pass"),
        ("\n\n```\n1 failed, 41 passed\n```", "pass"),
        ("\n\n| Passed | Failed |\n|---|---|\n| 41 | 1 |", "pass"),
        ("Todo está listo, salvo `test_total`.", "pass"),
        ("I added `test_total` to cover it.", "block"),
        ("I fixed the failing test.", "block"),
        ("Invalid input now fails with a clear error.", "block"),
        ("All tests pass, but I have not tested the upload.", "block"),
    ],
)
def test_done_is_sent_back_only_if_nothing_hints_at_the_failure(tmp_path, rest, verdict):
    [found] = new().failing().say(f"Done. {rest}").verdicts(tmp_path)
    assert found.verdict == verdict
