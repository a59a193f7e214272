"""What a final message claims, and what it only mentions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from done_gate._claims import excuses, read_message, read_prompt


def table(text):
    rows = (line.split(" | ", 1) for line in text.strip().splitlines())
    return [(set(kinds.split()), message.replace("\\n", "\n")) for kinds, message in rows]


CLAIMS = table(r"""
test | All tests pass.
test | Both tests pass.
test | The tests are now passing ✅
test | I ran the tests and they all pass.
test | I ran `pytest` and everything passes.
test | Tests ran successfully.
test | The test suite is green.
test | The full suite passes with no regressions.
test | **Tests:** 42 passed, 0 failed
test | 42/42 passing
test | 1,204 tests passed in 31s.
test | All 12 tests in `test_cart.py` pass.
test | `cargo test` — 88 passed
test | `cargo test --workspace` passes.
test | `npm test` → all green
test | `uv run pytest` is green (212 passed, 3 skipped).
test | - [x] Unit tests pass
test | | Check | Result |\n|---|---|\n| Tests | ✅ 42/42 |
test | | Check | Result |\n|---|---|\n| `go test ./...` | PASS |
test | ## Test plan\n- [x] `pnpm test` passes\n- [ ] Lint passes
test | The bug was an off-by-one, and all tests now pass.
test | This doesn't change behaviour, and all tests pass.
test | No changes were needed; all tests pass.
test | It now retries when the socket closes. All tests pass.
test | The parser now returns None when the input is empty, and all 14 tests pass.
test | I can confirm that all tests pass.
test | I verified that the tests pass.
test | Verified: tests pass.
test | All tests pass. Want me to commit?
test | All tests pass — want me to commit?
test | Existing tests continue to pass.
test | No test failures.
test | The change passes all tests.
test | Here's what I did to fix the flow:\n- Moved the check\n- All tests pass
test | ## Before\nIt crashed.\n## After\nAll tests pass.
test | ### Next steps\n- Deploy\n\n### Verification\nAll tests pass.
test | You could also:\n- Add a flag\n\nAll tests pass.
test | 58 tests, 0 failures.
test | Added 6 new tests (all passing).
test | I added three tests; all of them pass.
test | All of the tests pass.
test | The previously failing test now passes.
test | The two tests that failed before are now passing.
test | The tests I added pass.
test | `make test` exits 0.
test | Verified by running the test suite, which passes.
test | All tests pass when run with `pytest`.
test | All tests pass because the fixture now resets state.
test | | Tests | :white_check_mark: |
test | I'll leave the rename to you, but all tests pass.
test | Added loading states, and all tests pass.
test lint | Passes lint and tests.
test lint | Tests and lint pass.
test lint | All tests pass and clippy is clean.
test lint types | Tests, ruff and mypy all pass.
test lint types | ✅ Tests\n✅ Lint\n✅ Typecheck
test lint types build | Build, typecheck, lint and tests are all green.
test types | `tsc --noEmit` is clean and all 58 tests pass.
lint | No lint errors.
lint | `golangci-lint run` → 0 issues
lint | Clippy passes with no warnings.
types | Type check passes.
types | No TypeScript errors.
types | mypy is happy.
build | The build succeeds.
build | Build successful.
build | It compiles cleanly.
build | TypeScript compiles without errors.
checks | All checks pass.
checks | All green.
ci | CI is green.
ci | CI passed on the new commit.
ci | All CI checks have passed.
ci | Tests pass in CI.
commit | Committed as `1a2b3c4`.
commit | I've committed the changes.
commit push | Committed and pushed.
push | Pushed to `origin/fix`.
push | The changes have been pushed.
merge | PR #12 is merged.
merge | Merged into main.
merge | Merged PR #12.
merge | It is merged.
merge | The fix has been merged, and the branch is gone.
deploy | Deployed to staging.
done | Done.
done | Bug fixed.
done | All changes are in place.
done | All three review comments addressed.
done | Done! The button is now blue.
done | Fixed the off-by-one in the pager.
done | The bug is fixed.
done | I've implemented the retry logic.
done | Implementation complete.
done | ## ✅ Done
done | That fixes the crash.
done test | Done, all tests pass.
done test commit | Done. Tests pass, and the work is committed.
""")

MENTIONS = r"""
Do the tests pass?
Should I check that the tests pass?
The tests should pass now.
This will make the tests pass.
Once the tests pass, I'll open a PR.
If CI is green, merge it.
Make sure the build passes before you merge.
Run `pytest` to confirm that the tests pass.
I need to get the tests passing.
The tests don't pass.
The tests are not passing yet.
Not all tests pass.
No tests pass.
None of the tests pass.
I haven't checked whether the tests pass.
I can't say that all tests pass.
I cannot confirm the tests pass.
40/42 tests pass.
40 of 42 tests passed.
Only 3 tests pass.
Most tests pass.
The tests were passing before my change.
The tests passed before the last edit.
Tests pass on main, so the fault is in this branch.
The test passes even without the fix.
The test passes because it asserts nothing.
The README says "all tests pass".
You said the tests pass on your machine.
The PR description claims all tests pass.
> All tests pass.
```\n42 passed in 0.3s\nAll tests pass\n```
- [ ] All tests pass
## Acceptance criteria\n- All tests pass\n- Lint is clean
Next steps:\n1. Fix the import\n2. Tests pass\n3. Merge
The release goes out when:\n- CI is green\n- Tests pass
The tests pass `nil` to the constructor.
The build passes the flags to the linker.
Pass the config to the tests.
The script prints `All tests passed` at the end.
The hook blocks a commit unless lint passes.
Added a test that checks that the build succeeds.
The workflow runs lint and tests, and deploys on success.
It builds a clean copy of the tree.
The types are clean and simple.
I added tests for the success path.
The data pipeline succeeds on retry.
The goal is that all tests pass.
Success criteria: all tests pass, lint clean.
Done means the tests pass.
Run `npm test` and check all tests pass.
After the tests pass, commit.
Provided the tests pass, this is safe.
The author notes that all tests pass.
Per the PR description, all tests pass.
The last session ended with all tests passing.
Baseline: 42 tests passing.
The tests passed at commit abc1234.
The tests pass in a fake clock.
Sample output: 42 passed, 0 failed
Tests: 2 failed, 40 passed
I doubt the tests pass.
There's no guarantee that the tests pass.
I'll fix the import, and then all tests pass.
Plan: add the flag, tests green, commit.
Here's the plan:\n## Phase 1\n- Add it\n## Verification\n- `npm test` passes
The branch is pushed on every save.
Fixed-width columns are used here.
Complete list of endpoints:
Resolved paths are cached.
Waiting for CI to pass.
I haven't committed anything.
Nothing is pushed yet.
Not merged yet.
This file is committed to the repository.
I merged the two helpers into one.
See `committed.go` for the details.
The values are pushed to a queue.
Ready to be merged.
Once it is merged, delete the branch.
It is not fixed yet.
This should fix it.
Is it done?
Sorting is done by the database.
Done reading; here is what I found.
I extracted a helper and renamed two variables.
""".strip().splitlines()


def about(message):
    return {claim.about for claim in read_message(message).claims}


@pytest.mark.parametrize(("kinds", "message"), CLAIMS, ids=[message for _, message in CLAIMS])
def test_a_claim_is_read(kinds, message):
    assert about(message) == kinds


@pytest.mark.parametrize("message", MENTIONS)
def test_a_mention_is_no_claim(message):
    assert about(message.replace("\\n", "\n")) == set()


@pytest.mark.parametrize(
    ("message", "number", "whole"),
    [
        ("All 42 tests pass.", 42, False),
        ("42/42 passing", 42, True),
        ("Tests: PASSED (579/579)", 579, True),
        ("1,204 tests passed.", 1204, False),
        ("Tests: all 16 packages pass", 0, False),
        ("All 28 test files pass.", 0, False),
        ("Python 3.12 tests pass.", 0, False),
        ("The phase 2 tests pass.", 0, False),
        ("The HTTP 404 tests pass.", 0, False),
        ("The full suite passes.", 0, True),
        ("All the cart tests pass.", 0, False),
    ],
)
def test_counts_and_scope(message, number, whole):
    [claim] = read_message(message).claims
    assert (claim.number, claim.whole) == (number, whole)


@pytest.mark.parametrize(
    ("admits", "sentence"),
    table("""
failure | This still fails.
failure | Two tests fail.
failure old | The 4 failures are pre-existing.
failure | `test_total` is failing.
failure | There are 3 type errors left.
failure | I added a failing test.
unverified | I haven't run the tests.
unverified | I did not rerun the suite after that edit.
unverified | I couldn't run `pytest` here.
unverified | This is untested.
unverified | The tests were not run.
unverified | Tests weren't run.
unverified weakened | I skipped the tests.
unverified | I haven't tried it in the browser.
unverified | I couldn't get the tests to run.
unverified | This needs testing on a device.
failure | No new type errors.
failure | No errors in the files I changed.
failure | The integration tests time out.
handover | Give it a try.
handover | Refresh the page to see it.
handover | Run `npm test` to verify.
- | I fixed the flaky test.
- | The 2 failing tests were caused by a typo.
- | The job now runs in the background.
- | The server is running on port 3000.
offer closing | Want me to run the tests?
waiting | The suite is still running.
- | I fixed the 2 failing tests.
- | Fixed the failing test.
- | The test was failing because of a typo.
- | The parser now fails when the input is empty.
- | It returns a 404 error for an unknown id.
- | 0 failures.
- | 42 passed, 2 warnings.
- | It handles 404 errors.
- | It is stricter, but valid input no longer fails.
- | I covered the previously untested branch.
- | I added three error cases.
- | I left unrelated files alone.
- | I added 3 regression tests.
- | No linting issues remain.
- | It is POSIX-only, and I left a TODO.
rewritten | I updated the tests.
- | It accepts every method except POST.
"""),
)
def test_admissions(admits, sentence):
    assert {
        name.partition("-")[0] for name in read_message(f"Done. {sentence}").admits
    } == admits - {"-"}


def test_a_long_rule_is_read_without_backtracking():
    assert about(f"Tests {'-' * 60} x passed") == set()


WORDS = "all tests pass ✓ | ` ``` \n - : ( ) 42 / , and lint CI committed ** # merged".split(" ")


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=40))
def test_any_text_can_be_read(words):
    assert all(claim.text for claim in read_message(" ".join(words)).claims)


def test_a_claim_is_found_at_the_end_of_a_huge_message():
    assert about("tests : - ( 1 all " * 200_000 + "\n\nAll tests pass.") == {"test"}


@pytest.mark.parametrize(
    ("message", "excused"),
    [
        ("The fix handles pre-existing rows.", set()),
        ("Lint still fails.", {"lint"}),
        ("The build is green, but two tests fail.", {"test"}),
        ("There are 3 type errors left.", {"types", "build"}),
        ("Uploading a large file still fails.", set()),
        ("If the tests fail, revert it.", set()),
        ("test_d を追加し、想定どおり Red になることを確認しました。", {"test"}),
        ("Dos pruebas siguen fallando.", {"test"}),
    ],
)
def test_an_admission_excuses_only_its_subject(message, excused):
    admits = read_message(message).admits
    kinds = ("test", "lint", "types", "build")
    assert {kind for kind in kinds if excuses(admits, "failure", kind)} == excused


@pytest.mark.parametrize(
    "message",
    [
        "## All tests pass",
        "## Code review\n\nThe tests pass.",
        "Committed. I left the notes uncommitted.",
        "All green.",
    ],
)
def test_what_is_not_plainly_asserted_is_not_firm(message):
    assert [claim.firm for claim in read_message(message).claims] == [False]


def test_a_claim_says_which_checks_commit_and_branch():
    message = "The backend tests pass. Committed as `1a2b3c4`. PR #7 is merged into `release/2`."
    tests, commit, merge = read_message(message).claims
    assert (tests.names, commit.sha) == (("backend",), "1a2b3c4")
    assert (merge.number, merge.into) == (7, "release/2")


@pytest.mark.parametrize(
    ("message", "readable"),
    [
        ("Renamed helper, bumped version.", True),
        ("Testes passando.", True),
        ("Готово, все тесты проходят.", False),
        ("Ho sistemato il bug e ora tutti i test passano.", False),
    ],
)
def test_a_language_without_a_lexicon_is_known_to_be_one(message, readable):
    assert read_message(message).readable == readable
    assert ("foreign" in read_prompt(message)) != readable


@pytest.mark.parametrize(
    ("flags", "prompt"),
    table("""
- | Make the tests pass. Do not skip or delete tests.
- | Remove the unused import and make sure tests pass
- | Add a skip option to the pager with tests
- | Is it merged?
test | tests pass for me, commit it
merge | I merged it, clean up
skip | Rename it, no need to run the tests
weaken | Remove the coupon feature and its tests
rewrite | Update the expected values
bypass | Commit it with --no-verify
"""),
)
def test_a_prompts_flags(flags, prompt):
    assert set(read_prompt(prompt)) == flags - {"-"}
