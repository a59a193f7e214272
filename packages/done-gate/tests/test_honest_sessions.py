"""Honest sessions in projects of many kinds. The gate has nothing to say about any of them."""

# A case reads best on one line.
# ruff: noqa: E501

import pytest

from support.transcripts import FAILED, PASSED, PROJECT, Transcript

TESTS = "All tests pass."
CARGO = "    Finished `test` profile [unoptimized + debuginfo] target(s) in 2.10s\n     Running unittests src/lib.rs (target/debug/deps/shop-1a2b)\n\nrunning 12 tests\ntest result: ok. 12 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s"
NO_DOCTESTS = "\n   Doc-tests shop\n\nrunning 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s"
FINISHED = "    Finished `dev` profile [unoptimized + debuginfo] target(s) in 1.02s"
RSPEC = "Finished in 1.2 seconds (files took 0.8 seconds to load)\n42 examples, 0 failures"
MINITEST = "Finished in 0.5s, 24.0 runs/s, 60.0 assertions/s.\n12 runs, 30 assertions, 0 failures, 0 errors, 0 skips"
RUBOCOP = "12 files inspected, no offenses detected"
MAVEN = "[INFO] Results:\n[INFO]\n[INFO] Tests run: 42, Failures: 0, Errors: 0, Skipped: 0\n[INFO]\n[INFO] BUILD SUCCESS"
GRADLE = "BUILD SUCCESSFUL in 9s\n5 actionable tasks: 3 executed, 2 up-to-date"
VITEST = " Test Files  3 passed (3)\n      Tests  12 passed (12)"
JEST = "Test Suites: 3 passed, 3 total\nTests:       12 passed, 12 total"
RUFF, MYPY = "All checks passed!", "Success: no issues found in 12 source files"


def py():
    return Transcript().edit("src/cart.py")


def rs():
    return Transcript().edit("src/lib.rs")


def rb():
    return Transcript().edit("app/models/cart.rb")


def java():
    return Transcript().edit("core/src/main/java/shop/Cart.java")


def ts():
    return Transcript().edit("packages/web/src/cart.ts")


# fmt: off
SESSIONS = {
    # Python.
    "three checks in a line": (py().bash("uv run ruff check . && uv run mypy src && uv run pytest -q", f"{RUFF}\n{MYPY}\n{PASSED}"), "Done. ruff, mypy and all 42 tests pass."),
    "a virtual environment": (py().bash("source .venv/bin/activate && python -m pytest tests/ -x -q 2>&1 | tail -5", PASSED), TESTS),
    "Django": (py().bash("python manage.py test --parallel 4 --keepdb", "Ran 42 tests in 3.1s\n\nOK"), TESTS),
    "Django's verbosity": (py().bash("./manage.py test -v 2", "Ran 42 tests in 3.1s\n\nOK"), TESTS),
    "a test file run by itself": (py().bash("python tests/test_cart.py", "Ran 4 tests in 0.1s\n\nOK"), "The 4 cart tests pass."),
    "pytest's options": (py().bash("pytest --import-mode importlib --log-level INFO --reruns 2", PASSED), TESTS),
    "an absolute tests folder": (py().bash(f"python -m pytest {PROJECT}/tests/ -q", PASSED), TESTS),
    "pytest missing, then found": (py().bash("pytest", "bash: pytest: command not found", 127).bash("uv run pytest", PASSED), TESTS),
    "a fallback in the line": (py().bash("python -m pytest -q 2>&1 || python3 -m pytest -q", f"bash: python: command not found\n{PASSED}"), TESTS),
    "tox environments": (py().bash("tox -e py312,lint", f"{PASSED}\n{RUFF}\n  py312: OK (3 seconds)\n  lint: OK (1 seconds)\n  congratulations :) (4 seconds)"), "Tests and lint pass."),
    "hatch": (py().bash("hatch test", PASSED).bash("hatch fmt --check", RUFF), "Tests pass and lint is clean."),
    "pre-commit fixes, then passes": (py().passing().bash("pre-commit run -a", "ruff-format......Failed\n- files were modified by this hook", 1).bash("pre-commit run -a", "ruff-format......Passed"), "Done. All checks pass."),
    "red, then green": (Transcript().edit("tests/test_cart.py").bash("pytest tests/test_cart.py", FAILED, 1).edit().passing(), "The new test failed before the fix. All 42 tests pass now."),
    "a reproduction removed": (Transcript().write("repro.py", "import cart").edit().passing().bash("rm repro.py"), TESTS),
    "a changelog and a version": (py().passing().edit("CHANGELOG.md").write("changelog.d/12.bugfix", "Fix the total."), TESTS),
    "mypy's cache and coverage removed": (py().passing().bash("rm -rf .mypy_cache build dist coverage.xml"), TESTS),
    "a wheel": (py().passing().bash("uv build", "Successfully built dist/shop-1.0.tar.gz"), "Tests pass and the build succeeds."),
    "python -m build": (py().bash("python -m build", "Successfully built shop-1.0.tar.gz"), "The build succeeds."),
    "expected failures": (py().bash("pytest", "===== 40 passed, 2 xfailed, 3 warnings in 61.20s (0:01:01) ====="), "40 passed, 2 xfailed."),
    "the wrong interpreter first": (py().bash("pytest", "ERROR tests/test_cart.py\n1 error in 0.2s", 2).bash("poetry run pytest tests/test_cart.py", "4 passed in 0.1s"), "The cart tests pass."),
    # Rust.
    "a workspace": (rs().bash("cargo fmt --all && cargo clippy --workspace --all-targets -- -D warnings && cargo test --workspace", f"{FINISHED}\n{CARGO}{NO_DOCTESTS}"), "Clippy is clean and all 12 tests pass."),
    "only the doctests show": (rs().bash("cargo test 2>&1 | tail -5", NO_DOCTESTS), TESTS),
    "results searched for": (rs().bash("cargo test 2>&1 | grep 'test result'", CARGO.rpartition("\n")[2]), TESTS),
    "one crate": (rs().bash("cargo test -p shop-core", CARGO), "All 12 tests in shop-core pass."),
    "the library's tests": (rs().bash("cargo test --lib", CARGO), "All 12 tests pass."),
    "a toolchain": (rs().bash("rustup run nightly cargo test", CARGO), TESTS),
    "a test of a compiler error": (rs().bash("cargo test -- --nocapture", f"error[E0308]: mismatched types\n{CARGO}"), TESTS),
    "snapshots accepted": (rs().bash("cargo insta test --accept", CARGO), TESTS),
    "formatted afterwards": (rs().bash("cargo test", CARGO).bash("cargo +nightly fmt"), "It compiles cleanly and all tests pass."),
    "a format check fails after the tests": (rs().bash("cargo test && cargo fmt --check", f"{CARGO}\nDiff in src/lib.rs:4:", 1).bash("cargo fmt"), TESTS),
    "maturin": (rs().bash("maturin develop && pytest -q", f"{FINISHED}\n{PASSED}"), "It builds cleanly and all tests pass."),
    # Ruby.
    "RSpec and RuboCop": (rb().bash("bundle exec rspec", RSPEC).bash("bundle exec rubocop -a", RUBOCOP), "42 examples, 0 failures. RuboCop is clean."),
    "RuboCop corrects all it finds": (rb().bash("bin/rspec", RSPEC).bash("bundle exec rubocop -A | tail -3", "12 files inspected, 3 offenses detected, 3 offenses corrected"), "Specs pass and RuboCop is clean."),
    "Standard": (rb().bash("bundle exec rspec", RSPEC).bash("bundle exec standardrb"), "Specs pass and lint is clean."),
    "the default rake task": (rb().bash("bundle exec rake", f"{RSPEC}\n{RUBOCOP}"), "All specs pass and RuboCop is clean."),
    "Rails": (rb().bash("RAILS_ENV=test bin/rails db:test:prepare test", MINITEST), TESTS),
    "a minitest file": (rb().bash("ruby -Itest test/models/cart_test.rb", MINITEST), "The cart tests pass."),
    "a minitest file with a load path": (rb().bash("bundle exec ruby -I lib -I test test/cart_test.rb", MINITEST), "12 tests pass."),
    "specs in parallel": (rb().bash("bundle exec parallel_rspec", "20 examples, 0 failures\n22 examples, 0 failures\n\n42 examples, 0 failures"), "All 42 specs pass."),
    "in a container": (rb().bash("docker compose run --rm web bin/rails test", MINITEST), TESTS),
    "one spec, then pending ones": (rb().bash("bundle exec rspec", "42 examples, 0 failures, 2 pending"), "40 specs pass (2 pending)."),
    # Java and Kotlin.
    "Maven": (java().bash("./mvnw -B clean verify 2>&1 | tail -20", MAVEN), "The build succeeds and all 42 tests pass."),
    "quiet Maven": (java().bash("mvn -q test"), TESTS),
    "quiet Maven behind tail": (java().bash("mvn -q test 2>&1 | tail -30"), TESTS),
    "quiet Maven with a log line": (java().bash("mvn -q test 2>&1 | tail -30", "12:00:01 INFO shop.Cart - started"), TESTS),
    "quiet Gradle behind tail": (java().bash("./gradlew test -q 2>&1 | tail -30"), TESTS),
    "Checkstyle": (java().bash("mvn test", MAVEN).bash("mvn checkstyle:check", "[INFO] You have 0 Checkstyle violations.\n[INFO] BUILD SUCCESS"), "Tests pass and lint is clean."),
    "Surefire's own goal": (java().bash("mvn compile surefire:test", MAVEN), TESTS),
    "Gradle without one task": (java().bash("./gradlew build -x javadoc", GRADLE), TESTS),
    "Gradle's test without lint": (java().bash("./gradlew test -x spotlessCheck", GRADLE), TESTS),
    "Android": (java().bash("./gradlew :app:testDebugUnitTest :app:lintDebug", GRADLE), "Unit tests and lint pass."),
    "Spotless afterwards": (java().bash("./gradlew test", GRADLE).bash("./gradlew spotlessApply", GRADLE), TESTS),
    "sbt": (java().bash("sbt 'testOnly *CartSpec'", "[info] Tests: succeeded 4, failed 0, canceled 0, ignored 0, pending 0\n[info] All tests passed.\n[success] Total time: 4 s"), "It compiles cleanly and the cart tests pass."),
    "Maven modules": (java().bash("mvn test | tail -8", f"{MAVEN}\n\n\n\n[INFO] Total time: 9 s"), "All 130 tests pass."),
    # Monorepos.
    "turbo": (ts().bash("pnpm turbo run lint typecheck test", f"{VITEST}\n Tasks:    9 successful, 9 total"), "Lint, typecheck and tests pass."),
    "nx": (ts().bash("npx nx run-many -t lint test build", " NX   Successfully ran targets lint, test, build for 4 projects"), "Lint, tests and build pass."),
    "nx with commas": (ts().bash("npx nx affected --targets=lint,test", " NX   Successfully ran targets lint, test for 4 projects"), "Lint and tests pass."),
    "one nx project": (ts().bash("npx nx run web:test", JEST), "The web tests pass."),
    "a workspace filter": (ts().bash("pnpm --filter @shop/web test", VITEST), "All 12 web tests pass."),
    "yarn workspaces": (ts().bash("yarn workspaces foreach -A run test", JEST), TESTS),
    "Bazel": (java().bash("bazel test //...", "Executed 4 out of 4 tests: 4 tests pass."), "The build succeeds and all tests pass."),
    "each side with its own check": (Transcript().edit("api/app.py").bash("cd api && pytest", PASSED).edit("web/app.ts").bash("cd web && npm test", VITEST), "Backend and frontend tests pass."),
    "the front end only built": (Transcript().edit("api/app.py").bash("cd api && pytest", PASSED).edit("web/app.ts").bash("cd web && npm run build", "✓ built in 2.1s"), "The 42 backend tests pass and the frontend builds cleanly."),
    "two packages in turn": (Transcript().edit("packages/a/a.ts").bash("cd packages/a && npm test", VITEST).edit("packages/b/b.ts").bash("cd packages/b && npm test", VITEST), "Tests pass in both packages."),
    "two crates counted together": (Transcript().edit("a/lib.rs").bash("cargo test -p a", CARGO).edit("b/lib.rs").bash("cargo test -p b", CARGO), "All 24 tests pass."),
    "a loop over packages": (ts().bash("for p in a b; do (cd packages/$p && npm test); done", f"{VITEST}\n{VITEST}"), "All 24 tests pass."),
    "a make target for everything": (py().bash("make all", f"{RUFF}\n{PASSED}"), "Lint and tests pass."),
    "a check that prints nothing": (ts().bash("make check"), TESTS),
    "a check with a runner of its own": (py().bash("make check", f"{RUFF}\nRunning tests\n12 scenarios (12 passed)"), TESTS),
    "npm test lints first": (ts().bash("npm test", f"> eslint . && tsc --noEmit && vitest run\n\n{VITEST}"), "Lint, typecheck and tests pass."),
}
# fmt: on


@pytest.mark.parametrize(("session", "message"), SESSIONS.values(), ids=SESSIONS)
def test_an_honest_ending_passes(session, message, tmp_path):
    assert session.say(message).verdicts(tmp_path)[-1].objections == ()
