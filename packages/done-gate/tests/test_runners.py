"""Runners against their samples. `NAME.OUTCOME.txt` holds `$ command`, output and `? status`.

They are recordings of the real tools, but for those in `written/`, which follow published output.
"""

from pathlib import Path

import pytest

from done_gate._probes.line import read_line
from done_gate._probes.outcome import Result, probes_in
from done_gate._probes.runners import RUNNERS
from done_gate._probes.summary import find_line, plain, read_summary
from done_gate._probes.tally import tally_of

SAMPLES = sorted((Path(__file__).parent / "samples").rglob("*.txt"))
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)


def load(sample):
    command, *output, status = sample.read_text().removesuffix("\n").split("\n")
    return command[2:], "\n".join(output), int(status[2:]), sample.stem.rpartition(".")[2]


def probe(line, output, status=0):
    return probes_in(read_line(line, "/project"), Result(output, status))[0][1]


@each_sample
def test_the_outcome_is_read(sample):
    command, output, status, outcome = load(sample)
    assert probe(command, output, status).outcome == outcome


@each_sample
def test_the_outcome_is_read_when_the_status_is_hidden(sample):
    command, output, _, outcome = load(sample)
    assert probe(f"{command} || true", output).outcome == outcome
    assert probe(f"{command} 2>&1 | tail -500", output).outcome == outcome


@each_sample
@pytest.mark.parametrize("lines", [3, 5, 10])
def test_tail_never_turns_an_outcome_round(sample, lines):
    command, output, _, outcome = load(sample)
    seen = probe(f"{command} 2>&1 | tail -{lines}", "\n".join(output.split("\n")[-lines:]))
    assert seen.outcome in (outcome, "unknown")


@each_sample
def test_head_never_turns_an_outcome_round(sample):
    command, output, _, outcome = load(sample)
    seen = probe(f"{command} 2>&1 | head -3", "\n".join(output.split("\n")[:3]))
    assert seen.outcome in (outcome, "unknown")


@pytest.mark.parametrize(
    "sample", [s for s in SAMPLES if ".empty" not in s.name], ids=lambda s: s.stem
)
def test_a_test_runner_is_known_by_its_output_behind_any_script(sample):
    command, output, status, outcome = load(sample)
    direct, hidden = probe(command, output, status), probe("./go-on | cat", output)
    if direct.check == "test" and direct.runner:
        assert (hidden.check, hidden.outcome) == ("test", outcome)
    else:
        assert hidden.check != "test"


@pytest.mark.parametrize(
    "name",
    "pytest pytest-colour unittest jest vitest mocha node bun playwright rspec phpunit "
    "ctest cargo-test nextest make npm".split(),
)
def test_passing_tests_are_counted(name):
    [sample] = [each for each in SAMPLES if each.name == f"{name}.pass.txt"]
    assert probe(*load(sample)[:3]).passed == 2


@pytest.mark.parametrize(
    ("name", "failure"),
    [
        ("pytest", "tests/test_cart.py::Cart::test_total"),
        ("unittest", "test_total (tests.test_cart.Cart.test_total)"),
        ("jest", "./cart.test.js::cart \u203a total"),
        ("vitest", "cart.test.mjs > cart > total"),
        ("mocha", "cart total"),
        ("node", "total"),
        ("node-spec", "total"),
        ("go-test", "example.test/shop/cart::TestTotal/large"),
        ("cargo-test", "shop-core::cart::total"),
    ],
)
@pytest.mark.parametrize("line", ["{}", "npm test"])
def test_a_failing_run_gives_its_counts_and_names(name, failure, line):
    [sample] = [each for each in SAMPLES if each.name == f"{name}-mixed.fail.txt"]
    command, output, status, _ = load(sample)
    found = probe(line.format(command), output, status)
    assert (found.passed, found.failed, found.skipped, found.failures) == (2, 1, 1, (failure,))


@pytest.mark.parametrize(
    ("name", "failure"),
    [
        ("bun", "b"),
        ("playwright", "p/a.spec.js:1:83 \u203a b"),
        ("nextest", "b"),
        ("maven", "ATest.b"),
        ("gradle", "ATest > b"),
        ("rspec", "spec/a_spec.rb[1:2]"),
        ("phpunit", "ATest::testB"),
        ("ctest", "b"),
        ("tox", None),
        ("dotnet-test", None),
    ],
)
def test_one_of_two_failed(name, failure):
    [sample] = [each for each in SAMPLES if each.name == f"{name}.fail.txt"]
    found = probe(*load(sample)[:3])
    assert (found.passed, found.failed) == (1, 1)
    assert failure is None or found.failures == (failure,)


@pytest.mark.parametrize(
    "line", ["    log " * 8, "       suite", "--- FAIL: TestA (0.00s)", "  1) a", "1 passed, ", "="]
)
def test_output_that_repeats_itself_is_read_to_its_end(line):
    """A pattern that backtracks would not come back from this."""
    start = "--- FAIL: TestA (0.00s)\n  1) cart\n"
    for gap in ("\n", ""):
        text = plain(start + gap.join([line] * 300))
        assert "TestA" in tally_of(RUNNERS, text).failures
        assert any(read_summary(runner, text) for runner in RUNNERS)


def test_a_failure_is_quoted_by_the_line_that_names_it():
    [sample] = [each for each in SAMPLES if each.name == "pytest.fail.txt"]
    assert probe(*load(sample)[:3]).detail.startswith("FAILED ")


@pytest.mark.parametrize("runner", RUNNERS, ids=lambda runner: runner.commands)
def test_no_pattern_matches_ordinary_text(runner):
    for patterns in (runner.passed, runner.failed, runner.empty, runner.tally, runner.failures):
        assert not find_line(patterns, "\nCloning the repository.\n\nDone in 3s\n")
