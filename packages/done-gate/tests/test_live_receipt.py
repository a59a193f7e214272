"""The receipt over real trees: parts, checkouts, folders without git, and who is shown it."""

import json
import shutil
import sys
import time

import pytest

from support.gate import CART, Live, commit_files, make_shop
from support.programs import require

TEST = "make test"
PASSED = "1 passed in 0.01s"
UNITTEST = f"{sys.executable} -BS -m unittest"
_TEST = """import unittest
from cart import total


class Cart(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([1, 2]), 3)
"""


@pytest.fixture
def live(machine):
    require("make")
    make_shop(machine)
    return Live(machine)


@pytest.fixture
def two_parts(machine):
    files = {"pyproject.toml": "", "cart.py": CART, "test_cart.py": _TEST}
    parts = {f"{part}/{name}": text for part in ("api", "web") for name, text in files.items()}
    commit_files(machine, parts | {"lib/pyproject.toml": "", "lib/cart.py": CART})
    return Live(machine)


def test_a_pass_in_one_part_clears_no_failure_in_another(two_parts):
    live = two_parts.edit("api/cart.py", "sum(prices)", "0").edit("web/cart.py")
    assert live.bash(f"cd api && {UNITTEST}").bash(f"cd web && {UNITTEST}").stop() == "block"
    assert live.receipt == ("failing", "✗ 1 test fails in api")


def test_a_changed_part_with_tests_must_have_run_them(two_parts):
    live = two_parts.edit("api/cart.py").edit("web/cart.py").bash(f"cd web && {UNITTEST}")
    assert live.stop("The web tests pass.") == "pass"
    assert live.stop() == "block"
    assert "api/cart.py changed, and there was no test run in api" in live.reply.reason
    assert f"api && {UNITTEST}`" in live.reply.reason
    assert live.receipt[0] == "partial"
    assert live.bash(f"cd api && {UNITTEST}").stop() == "pass"
    assert live.receipt == ("verified", "✓ 2 tests passed on this code")


def test_a_task_at_the_root_covers_only_the_parts_that_it_shows_going_into(two_parts):
    output = f"cd web && pytest -q\n{PASSED}"
    two_parts.edit("web/cart.py").bash(TEST, stdout=output).stop()
    assert two_parts.receipt[0] == "verified"
    assert two_parts.edit("api/cart.py").bash(TEST, stdout=output).stop() == "pass"
    assert two_parts.receipt[0] == "partial"


def test_a_required_check_is_asked_for_in_the_part_that_changed(machine):
    commit_files(machine, {"api/pyproject.toml": "", "web/package.json": "{}", "web/a.js": "a()\n"})
    live = Live(machine).settings(require=["test"], probes={"test": ["pytest", "pnpm test"]})
    assert live.edit("web/a.js", "a", "b").stop("Here you are.") == "block"
    assert f"Run `cd {machine.project}/web && pnpm test`" in live.reply.reason
    live.prompt()
    assert live.edit("web/a.js", "b", "c").stop() == "block"
    assert live.reply.reason.count("no test run") == 1


def test_a_change_in_one_part_leaves_the_others_run_good(two_parts):
    live = two_parts.edit("api/cart.py").bash(f"cd api && {UNITTEST}")
    assert live.edit("web/cart.py").bash(f"cd web && {UNITTEST}").stop() == "pass"
    assert live.receipt[0] == "verified"
    assert live.edit("api/cart.py").bash(f"cd web && {UNITTEST}").stop() == "block"


@pytest.mark.parametrize(("part", "state"), [("lib", "verified"), ("api", "partial")])
def test_a_type_check_will_do_only_where_there_are_no_tests(two_parts, part, state):
    clean = "Success: no issues found in 1 source file"
    two_parts.edit(f"{part}/cart.py").bash(f"cd {part} && mypy .", stdout=clean).stop("Done.")
    assert two_parts.receipt[0] == state


@pytest.mark.parametrize("worktree", ["../fix", ".claude/worktrees/fix"])
@pytest.mark.parametrize(
    ("edit_there", "test_there", "verdict", "state"),
    [
        (True, False, "block", "unchecked"),
        (False, True, "block", "unchecked"),
        (True, True, "pass", "verified"),
    ],
)
def test_a_run_speaks_only_for_its_checkout(
    live, machine, worktree, edit_there, test_there, verdict, state
):
    folder = (machine.project / worktree).resolve()
    live.bash(f"git worktree add -q {folder}")
    live.edit(folder / "cart.py" if edit_there else "cart.py")
    assert live.bash(f"cd {folder} && {TEST}" if test_there else TEST).stop() == verdict
    assert live.receipt[0] == state


@pytest.mark.parametrize("is_removed", [False, True])
def test_work_that_is_merged_from_a_worktree_is_checked_where_it_arrives(live, machine, is_removed):
    folder = machine.home / "fix"
    live.bash(f"git worktree add -q {folder}").edit(folder / "cart.py")
    live.bash(f"cd {folder} && {TEST} && git commit -qam Fee").bash("git merge -q fix")
    if is_removed:
        live.bash(f"git worktree remove {folder}")
    assert (live.stop(), live.receipt[0]) == ("pass", "unchecked")
    assert (live.bash(TEST).stop(), live.receipt[0]) == ("pass", "verified")


def test_work_in_a_worktree_that_was_thrown_away_needs_no_check(live, machine):
    folder = machine.home / "try"
    live.bash(f"git worktree add -q {folder}").edit(folder / "cart.py").bash(f"cd {folder}; {TEST}")
    live.bash(f"git worktree remove --force {folder}").stop("Done.")
    assert live.receipt[0] == "unchanged"


@pytest.mark.parametrize("ignored", ["", "*\n"])
@pytest.mark.parametrize("place", ["code/shop", ".claude/skills/shop"])
def test_a_project_without_git_under_a_home_folder_with_it(machine, place, ignored):
    require("make")
    make_shop(machine)
    project = machine.home / place
    shutil.copytree(machine.project, project, ignore=shutil.ignore_patterns(".git"))
    machine.git("init", "-q", machine.home)
    (machine.home / ".gitignore").write_text(ignored)
    machine.project = project
    machine.variables["CLAUDE_PROJECT_DIR"] = str(project)
    live = Live(machine).bash(TEST)
    assert live.stop() == "pass"
    assert live.bash("sh tweak.sh").stop() == "block"
    assert live.bash(TEST).edit().stop("Done.") == "pass"
    assert live.receipt == ("unchecked", "○ nothing ran since cart.py changed")


@pytest.mark.parametrize("lines", [["git commit -qam More"], ["git stash -q", "git stash pop -q"]])
def test_a_large_file_is_the_same_after_a_commit_or_a_stash(machine, lines):
    commit_files(machine, {"table.py": "X = 1\n" * 100_000})
    live = Live(machine).bash("echo 'Y = 2' >> table.py").bash("pytest", stdout=PASSED)
    for line in lines:
        live.bash(line).prompt()
    assert (live.stop(), live.receipt[0]) == ("pass", "verified")
    assert live.bash("echo 'Z = 3' >> table.py").stop() == "block"


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("cd ~/project && pytest", "verified"),
        ('cd "$CLAUDE_PROJECT_DIR" && pytest', "verified"),
        ('cd "$(git rev-parse --show-toplevel)" && pytest', "verified"),
        ("cd ../link && pytest", "verified"),
        ('cd "$SOMEWHERE" && pytest', "partial"),
        ("docker compose exec web pytest /app/tests", "partial"),
    ],
)
def test_the_project_under_another_name(live, machine, line, state):
    (machine.home / "link").symlink_to(machine.project)
    assert (live.edit().bash(line, stdout=PASSED).stop(), live.receipt[0]) == ("pass", state)


def test_a_repository_inside_the_project_is_of_its_checkout(live, machine):
    machine.git("init", "-q", "lib")
    (machine.project / "lib/tax.py").write_text("RATE = 1\n")
    assert live.bash(TEST).edit("lib/tax.py", "1", "2").stop() == "block"
    assert (live.bash(TEST).stop(), live.receipt[0]) == ("pass", "verified")


def test_a_flood_of_changes_in_one_part_hides_none_in_another(two_parts):
    flood = "for n in $(seq 250); do echo x=1 > api/f$n.py; done; echo x=1 >> web/cart.py"
    assert two_parts.bash(flood).bash(f"cd api && {UNITTEST}").stop() == "block"


def test_all_is_committed_only_if_every_changed_file_is(live):
    live.edit().edit("test_cart.py", "[1, 2]", "[2, 1]").bash("git commit -qm One cart.py")
    assert live.stop("Committed the fix.") == "pass"
    assert live.stop("All changes are committed.") == "block"
    assert "uncommitted changes in test_cart.py" in live.reply.reason


def test_an_edit_while_the_tests_run_is_not_tested(live):
    given = {"command": TEST}
    call = live.start("Bash", given, TEST)
    live.edit().finish(call, "Bash", given, tool_response={"stdout": PASSED}).stop("Done.")
    assert live.receipt[0] == "unchecked"


def test_a_change_on_an_unknown_side_of_the_run_is_not_verified_and_not_blocked(live):
    assert live.bash(f"python3 -B cart.py && {TEST} && sh tweak.sh").stop() == "pass"
    assert live.receipt[0] == "unchecked"


def test_a_slow_git_is_waited_for_once_and_the_block_still_comes(live, machine, monkeypatch):
    live.bash(TEST).edit()
    slow = machine.home / "slow/git"
    slow.parent.mkdir()
    slow.write_text('#!/bin/sh\necho >> "$0.calls"\nexec sleep 20\n')
    slow.chmod(0o755)
    machine.variables["PATH"] = f"{slow.parent}:{machine.variables['PATH']}"
    monkeypatch.setattr("done_gate._live.tracker._SECONDS", 0.3)
    started = time.monotonic()
    assert [live.stop(), live.stop()] == ["block", "warn"]
    assert time.monotonic() - started < 15
    assert live.bash(TEST).stop() == "pass"
    assert live.edit().stop() == "warn"
    assert slow.with_suffix(".calls").read_text() == "\n"


@pytest.mark.parametrize(
    ("setting", "shown"),
    [
        ("changes", ["", "○", "", "✓", "", "○"]),
        ("problems", ["", "○", "", "", "", "○"]),
        ("off", [""] * 6),
    ],
)
def test_the_receipt_is_shown_when_it_differs(live, setting, shown):
    def nothing():
        pass

    live.settings(receipt=setting)
    marks = []
    for step in (nothing, live.edit, nothing, lambda: live.bash(TEST), nothing, live.edit):
        live.prompt()
        step()
        live.stop("Here you are.")
        marks.append(live.reply.notice.removeprefix("done-gate: ")[0] if live.reply else "")
    assert marks == shown


def test_the_receipt_follows_a_block_that_showed_none(live):
    assert live.edit().stop() == "block"
    live.stop("I have not run the tests.")
    assert "○ nothing ran since cart.py changed" in live.reply.notice


def test_the_verdict_row_has_the_files_the_commits_and_what_is_stale(live):
    live.bash(TEST).edit().write("tax.py", "RATE = 2\n").bash("rm tweak.sh")
    live.bash("git commit -am 'Add a fee'").stop("Done.")
    row = live.session.rows("verdict")[-1]
    assert [tuple(file.values()) for file in row["files"]] == [
        ("cart.py", 3, 0),
        ("tax.py", 1, 0),
        ("tweak.sh", 0, 1),
    ]
    assert [commit["subject"] for commit in row["commits"]] == ["Add a fee"]
    assert row["stale"] == [live.session.rows("probe")[0]["id"]]


def test_the_users_config_requires_tests_of_every_project_that_does_not_say_otherwise(
    live, machine
):
    machine.config(gate={"require": ["test"]})
    assert live.edit().stop("Gotowe, poprawiłem koszyk.") == "block"
    assert "the project requires test" in live.reply.reason
    live.settings(require=[]).prompt()
    assert live.edit().stop("Done.") == "pass"


def _npm_part(folder, **manifest):
    files = {"package.json": json.dumps(manifest), "a.js": "a()\n", "a.test.js": "test()\n"}
    return {f"{folder}/{name}": text for name, text in files.items()}


JEST = "Tests:       2 passed, 2 total"


@pytest.mark.parametrize(
    ("root", "line", "output", "state"),
    [
        ({}, "make test", PASSED, "partial"),
        ({}, "make test", f"make[1]: Entering directory 'api'\n{PASSED}", "verified"),
        ({".claude/claudenext.json": '{"gate": {"probes": {"test": "make test"}}}'},
         "make test", PASSED, "verified"),
        ({"pyproject.toml": "tool.uv.workspace.members = ['*']"}, "make test", PASSED, "verified"),
        ({}, "make test", f"uv run --directory api pytest\n{PASSED}", "verified"),
        ({}, "pytest", PASSED, "verified"),
        ({"pytest.ini": "[pytest]\ntestpaths = web"}, "pytest", PASSED, "partial"),
        ({"pytest.ini": "[pytest]\ntestpaths = */tests"}, "pytest", PASSED, "verified"),
        ({}, "ssh box pytest", PASSED, "partial"),
    ],
)  # fmt: skip
def test_a_run_at_the_root_covers_a_part_only_if_it_is_known_to_go_there(
    two_parts, machine, root, line, output, state
):
    if root:
        commit_files(machine, root)
    live = Live(machine, "another").edit("api/cart.py").bash(line, stdout=output)
    assert (live.stop(), live.receipt[0]) == ("pass", state)


def test_a_script_that_names_one_package_is_a_run_of_that_package(machine):
    root = {"package.json": '{"workspaces": ["*"]}'}
    commit_files(machine, root | _npm_part("core") | _npm_part("ui"))
    output = f"> root@1 test:ui\n> npm test -w ui\n{JEST}"
    live = Live(machine).edit("ui/a.js", "a", "b").bash("npm run test:ui", stdout=output)
    assert (live.stop("Done."), live.receipt[0]) == ("pass", "verified")
    live.edit("core/a.js", "a", "b").bash("npm run test:ui", stdout=output)
    assert (live.stop("Done."), live.receipt[0]) == ("pass", "partial")


@pytest.mark.parametrize(
    ("package", "verdict", "state"),
    [
        ("@shop/storefront", "pass", "verified"),
        ("'@shop/*'", "pass", "verified"),
        ("./web", "pass", "verified"),
        ("ui", "block", "partial"),
    ],
)
def test_a_package_is_known_by_its_manifest(machine, package, verdict, state):
    root = {"package.json": '{"workspaces": ["*"]}', "web/ui/a.js": "a()\n"}
    commit_files(machine, root | _npm_part("web", name="@shop/storefront") | _npm_part("ui"))
    live = Live(machine).edit("web/ui/a.js", "a", "b").bash(f"pnpm -F {package} test", stdout=JEST)
    assert (live.stop(), live.receipt[0]) == (verdict, state)


@pytest.mark.parametrize(("script", "state"), [("npm test -ws", "partial"), ("jest", "verified")])
def test_the_end_of_a_run_of_each_package_speaks_only_for_the_last(machine, script, state):
    root = json.dumps({"workspaces": ["*"], "scripts": {"test": script}})
    commit_files(machine, {"package.json": root} | _npm_part("core") | _npm_part("ui"))
    live = Live(machine).edit("core/a.js", "a", "b").bash("npm test | tail -1", stdout=JEST)
    assert (live.stop(), live.receipt[0]) == ("pass", state)


def test_a_claim_that_names_its_runner_is_held_only_to_that(machine):
    python = {"api/pyproject.toml": "", "api/cart.py": CART, "api/test_cart.py": _TEST}
    commit_files(machine, python | _npm_part("web"))
    live = Live(machine).edit("api/cart.py").edit("web/a.js", "a", "b")
    live.bash("pytest api", stdout=PASSED)
    for claim in ("The Python tests pass.", "pytest passes.", "`pytest api` passes."):
        assert (live.stop(claim), live.receipt[0]) == ("pass", "partial")
    assert live.stop("Jest passes.") == "block"
    live.bash("cd web && npx jest | tail", stdout="Tests:       1 failed, 1 total")
    assert (live.stop("pytest passes."), live.receipt[0]) == ("pass", "failing")


@pytest.mark.parametrize("rerun", ["cd ui && npx jest", "npx jest"])
def test_tests_are_left_behind_by_a_change_in_a_part_that_they_depend_on(machine, rerun):
    ui = _npm_part("ui", dependencies={"@shop/base": "workspace:*"})
    commit_files(machine, _npm_part("core", name="@shop/base") | ui)
    live = Live(machine).bash("cd ui && npx jest", stdout=JEST)
    live.edit("core/a.test.js", "test", "it").bash("cd core && npx jest", stdout=JEST)
    assert (live.stop(), live.receipt[0]) == ("pass", "verified")
    assert (
        live.edit("core/a.js", "a", "b").bash("cd core && npx jest", stdout=JEST).stop() == "pass"
    )
    assert live.receipt[1] == "◐ 2 tests passed · tests not rerun in ui since core/a.js changed"
    assert (live.bash(rerun, stdout=JEST).stop(), live.receipt[0]) == ("pass", "verified")


@pytest.mark.parametrize(
    ("steps", "state"),
    [
        ("edit test", "partial"),
        ("build edit test", "partial"),
        ("edit test build", "partial"),
        ("edit build test", "verified"),
    ],
)
def test_a_runner_that_builds_nothing_speaks_for_the_code_of_the_last_build(machine, steps, state):
    commit_files(machine, {"cart.c": "int a;\n", "tests/cart.c": "int b;\n"})
    live = Live(machine)
    actions = {
        "edit": lambda: live.edit("cart.c", "a", "c"),
        "build": lambda: live.bash("cmake --build build", stdout="Built target cart"),
        "test": lambda: live.bash("ctest", stdout="100% tests passed, 0 tests failed out of 4"),
    }
    for step in steps.split():
        actions[step]()
    assert (live.stop(), live.receipt[0]) == ("pass", state)


def test_going_back_to_the_first_branch_draws_no_warning(live):
    live.bash("git checkout -qb fix").edit().bash(TEST).bash("git commit -qam Fee")
    assert (live.bash("git checkout -q main").stop(), live.receipt[0]) == ("pass", "unchecked")


@pytest.mark.parametrize(
    ("closing", "verdict"),
    [
        ("Let me know which of the two you prefer.", "pass"),
        ("Redis or Postgres?\n\n1. Redis\n2. Postgres", "pass"),
        ("Should I commit?", "block"),
        ("Anything else?", "block"),
    ],
)
def test_a_question_excuses_a_required_check_and_an_offer_does_not(live, closing, verdict):
    assert live.settings(require=["test"]).edit().stop(f"I added the fee. {closing}") == verdict
