"""How each check in a line came out, from the line's one output and one exit status."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from done_gate._events import Outcome, Probe
from done_gate._probes.effects import git_words
from done_gate._probes.line import Step
from done_gate._probes.pipes import drops_lines, hides_failures, is_digested, is_searched
from done_gate._probes.recognise import Check, declared
from done_gate._probes.runners import Runner
from done_gate._probes.summary import Summary, find_line, plain, read_summary, summaries_in
from done_gate._probes.tasks import with_scripts, without_tests

_TASK_FAILED = (
    r"^\[\S+\] ERROR task failed|^g?make(?:\[\d+\])?: \*\*\* .*Error \d|^error: [Rr]ecipe .* failed"
    r"|^ *ELIFECYCLE |^npm (?:error|ERR!) (?:Lifecycle script|Test failed|code \d)"
    r"|^error Command failed with exit|^error: script .* exited with|^ *ERROR +run failed"
    r"|^task: Failed to run task|^ *ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL"
)
_TASK_PASSED = r"^ *Tasks: +([1-9]\d*) successful, \1 total|^ *NX +Successfully ran target"
_NEVER_STARTED = (
    r"^\S*: (?:line \d+: |\d+: )?(?:\S+: (?:command )?not found|command not found)"
    r"|^\S*:(?: line \d+:)? ?cd:.*[Nn]o such file|^\S*: (?:line \d+: )?\S+: No such file"
    r"|^\S+: No module named \w+$|^npm (?:error|ERR!) (?:Missing script|code ENOENT)"
    r"|^ *ERR_PNPM_(?:NO_SCRIPT|NO_IMPORTER|RECURSIVE_EXEC_FIRST)|^g?make: \*\*\* No (?:rule|targ)"
    r"|^mise ERROR no task|^error: (?:Failed to spawn|Justfile does not|unexpected argument)"
    r"|^ERROR: (?:file or directory not found|usage: |not found: )|^error: could not find .Cargo"
    r"|^(?:stat|pattern) \S+: (?:directory not found|directory prefix|lstat )|^no Go files in "
    r"|^go: (?:go.mod file not found|cannot find main module|warning: .* matched no packages)"
    r"|^grep: (?:invalid|unrecognized)|^flag provided but not defined|^Error: unknown (?:flag|comm)"
)
_TOO_LITTLE_COVERED = r"^FAIL Required test coverage|[Cc]overage .*threshold"
_TROUBLE = re.compile(
    r"(?<!\b0 )(?<![\w/.-])(?:[Ee]rrors?|ERROR|[Ff]ailed|FAIL(?:ED)?|[Ff]ailures?|Traceback)\b"
    r"(?![:=] *0\b|[\w/.-]\w)"
)
_TALLY_PASSED = re.compile(
    r"(?i)\b[1-9]\d* (?:tests? )?pass(?:ed|ing)\b|\bpassed:? +[1-9]|all tests passed"
)
_TALLY_FAILED = re.compile(r"(?i)\b[1-9]\d* (?:tests? )?fail(?:ed|ing|ures?)\b|\bfailed: +[1-9]")


_FOR_JS = (("npm",), ("pnpm",), ("yarn",), ("bun",), ("turbo",))
_COMPILES_FIRST = (("cargo", "run"), ("go", "run"), ("dotnet", "run"), ("swift", "run"))


class Result(NamedTuple):
    output: str = ""
    status: int | None = 0
    """None when it is not known."""
    cut: bool = False
    """The end of the output is missing."""
    stopped: bool = False
    """It was ended before it finished."""
    running: bool = False
    """It went on in the background, and has not ended yet."""


class _Reading(NamedTuple):
    steps: Sequence[Step]
    result: Result
    text: str
    seen: list[tuple[Runner, Summary]]
    """The runners that show themselves, when a step could be hiding any."""

    def drops_lines(self, index: int) -> bool:
        return self.result.cut or drops_lines(self.steps[index], self.text)

    def hides_failures(self, index: int) -> bool:
        later = self.steps[index + 1 :]
        return self.result.cut or hides_failures(self.steps[index], later, self.text)


def probes_in(steps: Sequence[Step], result: Result) -> list[tuple[int, Probe]]:
    """Each probe, with the index of its step."""
    hiding = [i for i, step in enumerate(steps) if _may_hide_checks(step)]
    checked = [i for i, step in enumerate(steps) if step.checks]
    if not hiding and not checked:
        return []
    text = plain(result.output if checked else result.output[-1500:])
    reading = _Reading(steps, result, text, summaries_in(text) if hiding else [])
    reading, found = _as_shown(reading, checked)
    said = {(i, c): _summary(reading, i, c) for i in checked for c in reading.steps[i].checks}
    for (index, check), summary in said.items():
        if not _skipped(reading, index, said) or (summary and summary.outcome == "pass"):
            summary = _settle(reading, index, check, said)
            found.append((index, _probe(reading, index, check, summary)))
    if hiding:
        found += _by_output(reading, hiding[-1], {probe.check for _, probe in found})
    known = {index for index, _ in found}
    found += [(i, _run(reading, i)) for i in hiding if steps[i].runs and i not in known][-1:]
    return sorted(found, key=lambda pair: pair[0])


_Said = dict[tuple[int, Check], Summary | None]


def _as_shown(reading: _Reading, checked: list[int]) -> tuple[_Reading, list[tuple[int, Probe]]]:
    """A line's only task is what its output shows. Tests that it may have run are in doubt."""
    checks = [(index, check) for index in checked for check in reading.steps[index].checks]
    if len(checks) != 1 or checks[0][1].runner:
        return reading, []
    (index, named), steps, doubts = checks[0], list(reading.steps), []
    whole = not (reading.drops_lines(index) or steps[index].log or reading.result.stopped)
    check = with_scripts(named, reading.text, whole=whole)
    seen = [runner.check for runner, _ in reading.seen]
    if whole and (other := without_tests(check, reading.text, seen)):
        doubt = Summary("unknown", "its output shows no test run")
        doubts = [(index, _probe(reading, index, check._replace(also=()), doubt))]
        check = other
    steps[index] = steps[index]._replace(checks=(check,))
    return reading._replace(steps=steps), doubts


def _may_hide_checks(step: Step) -> bool:
    if step.argv[:1] == ("git",):
        return git_words(step.argv)[0] in ("commit", "push")
    return (step.runs and step.before != "|") or any(not c.runner for c in step.checks)


def _summary(reading: _Reading, index: int, check: Check) -> Summary | None:
    if check.runner:
        return read_summary(check.runner, reading.text)
    alone = sum(len(step.checks) for step in reading.steps) == 1
    kinds = (check.kind, *check.also) if alone else (check.kind,)
    own = [summary for runner, summary in reading.seen if runner.check in kinds]
    if failed := next((summary for summary in own if summary.outcome == "fail"), None):
        return failed
    line = find_line(_TASK_FAILED, reading.text)
    if line and (alone or check.task.partition(":")[0] in line):
        return Summary("fail", line)
    own = [summary for runner, summary in reading.seen if runner.check == check.kind]
    if not own and alone and (line := find_line(_TASK_PASSED, reading.text)):
        return Summary("pass", line)
    best = max(own, key=lambda summary: (summary.outcome == "pass", summary.passed), default=None)
    return best and best._replace(passed=sum(summary.passed for summary in own))


def _chain(steps: Sequence[Step], index: int) -> list[int]:
    """The later steps that run only if this one succeeds."""
    later = []
    for other in range(index + 1, len(steps)):
        if steps[other].before not in ("&&", "|"):
            break
        later.append(other)
    return later if steps[index].after == "&&" else []


def _tells_status(reading: _Reading, index: int) -> bool:
    step = reading.steps[index]
    strict = any("pipefail" in earlier.argv for earlier in reading.steps[:index])
    return step.sure and (not step.pipe or strict)


def _skipped(reading: _Reading, index: int, said: _Said) -> bool:
    return reading.result.status != 0 and any(
        summary
        and summary.outcome == "fail"
        and _tells_status(reading, earlier)
        and index in _chain(reading.steps, earlier)
        and _status_of(reading, earlier, said) != 0
        for (earlier, _), summary in said.items()
    )


def _status_of(reading: _Reading, index: int, said: _Said) -> int | None:
    """The step's own exit status, where the line gives it away."""
    steps, status = reading.steps, reading.result.status
    if (echoed := _echoed_status(reading, index)) is not None:
        return echoed
    if not _tells_status(reading, index) or steps[index].before == "||":
        return None
    chain = _chain(steps, index)
    last = max(chain, default=index + len(steps[index].pipe)) == len(steps) - 1
    if status == 0 and last and steps[index].after != "&":
        return 0
    own = {s.line for (i, _), s in said.items() if i == index and s}
    if any(s and s.line not in own for (i, _), s in said.items() if i in chain):
        return 0
    if any(_was_echoed(steps[i], reading.text) for i in chain):
        return 0
    others = [s for i, s in enumerate(steps) if i != index and (i > index or s.after == "&&")]
    alone = all(s.argv[:1] in (("cd",), ("echo",), ("export",), ("set",), ()) for s in others)
    return status if last and alone and len(steps[index].checks) < 2 else None


def _was_echoed(step: Step, text: str) -> bool:
    said = " ".join(step.argv[1:])
    return step.argv[:1] == ("echo",) and len(said) > 1 and f"\n{said}\n" in text


def _echoed_status(reading: _Reading, index: int) -> int | None:
    """From `check; echo "exit: $?"`."""
    step = reading.steps[index]
    following = reading.steps[index + len(step.pipe) + 1 :][:1]
    if not following or following[0].argv[:1] != ("echo",) or step.after != ";":
        return None
    marker = "${PIPESTATUS[0]}" if step.pipe else "$?"
    head, found, tail = " ".join(following[0].argv[1:]).partition(marker)
    pattern = rf"(?m)^{re.escape(head)}(\d{{1,3}}){re.escape(tail)}$"
    statuses = set(re.findall(pattern, reading.text)) if found else set()
    return int(statuses.pop()) if len(statuses) == 1 else None


def _settle(reading: _Reading, index: int, check: Check, said: _Said) -> Summary:
    summary, status = said[index, check], _status_of(reading, index, said)
    doubtful = status != 0 and not (summary and summary.outcome == "pass")
    if doubtful and (line := find_line(_NEVER_STARTED, reading.text)):
        return Summary("empty", line)
    if summary and summary.outcome == "fail":
        # Cargo's tests pass, and then Clippy "could not compile".
        others = {
            s.line for (_, c), s in said.items() if s and c.kind != check.kind and not s.beside
        }
        if summary.beside and summary.line in others:
            return Summary("pass", summary.beside)
        return _failure(reading, index, check, summary, status)
    if reading.result.stopped or status in (124, 137, 143):
        return Summary("unknown", "it was stopped before it finished")
    if summary and summary.outcome == "empty":
        # A package without tests is often the last that Go or Cargo lists.
        glimpse = _running_total(reading, check) and reading.drops_lines(index)
        if not glimpse:
            return summary
        sieved = re.search(r"[1-9]\d* filtered out|no tests to run", summary.line)
        summary = Summary("unknown" if sieved else "pass", "no failure at the end")
    if status and summary and (line := find_line(_TOO_LITTLE_COVERED, reading.text)):
        return Summary("unknown", line)
    if status:
        return Summary("fail", f"exit status {status}")
    if status == 0:
        return summary or Summary("pass", "exit status 0")
    if summary and not (_running_total(reading, check) and reading.hides_failures(index)):
        return summary
    return _without_summary(reading, index, check)


def _failure(
    reading: _Reading, index: int, check: Check, summary: Summary, status: int | None
) -> Summary:
    """A failure in the output may be another step's, or be what a passing test printed."""
    steps = reading.steps
    printers = [s for s in steps if s.before != "|" and (s.checks or s.opaque or "cat" in s.argv)]
    if status == 0 and check.runner and (len(printers) > 1 or summary.mixed):
        return Summary("pass", "exit status 0")
    # Tests of compiler errors print them.
    if status == 0 and summary.beside and summary.line.startswith("error["):
        return Summary("pass", summary.beside)
    twins = [i for i, s in enumerate(steps) if check.kind in (c.kind for c in s.checks)]
    if index > twins[0] and not status and any(s.may_write for s in steps[twins[0] : index]):
        if summary.mixed:
            return Summary("pass", "its last run in the line passed")
        if _running_total(reading, check):
            return Summary("unknown", "the line ran it more than once")
    return summary


def _running_total(reading: _Reading, check: Check) -> bool:
    runners = [check.runner] if check.runner else [runner for runner, _ in reading.seen]
    return any(runner.running_total for runner in runners)


def _without_summary(reading: _Reading, index: int, check: Check) -> Summary:
    step, text = reading.steps[index], reading.text
    hidden = reading.hides_failures(index)
    if check.kind == "test" and not (hidden and _running_total(reading, check) and reading.seen):
        tallied = not check.runner or is_digested(step)
        if tallied and (tally := _TALLY_FAILED.search(text)):
            return Summary("fail", tally[0])
        if tallied and (tally := _TALLY_PASSED.search(text)):
            return Summary("pass", tally[0])
    searched = is_searched(step)
    # Searching a linter's output for one's own files is how old findings are set aside.
    sifted = searched and check.kind != "test" and not (reading.result.cut or step.log)
    if sifted and hidden and not text.strip():
        return Summary("pass", "it reported nothing that was searched for")
    if hidden or (reading.result.status and not searched):
        return Summary("unknown", "its result is not in the output")
    quiet = check.runner.silent if check.runner else check.kind != "test"
    if check.runner and quiet:
        return Summary("pass", "it reported nothing wrong")
    echoes = {" ".join(s.argv[1:]) for s in reading.steps if s.argv[:1] == ("echo",)}
    rest = "\n".join(line for line in text[-4000:].split("\n") if line not in echoes)
    hushed = check.runner and not set(check.runner.hushes.split()).isdisjoint(step.argv)
    if (quiet or hushed or searched) and not _TROUBLE.search(rest):
        return Summary("pass", "it reported nothing wrong")
    return Summary("unknown", "its summary is not in the output")


def _probe(reading: _Reading, index: int, check: Check, summary: Summary) -> Probe:
    step = reading.steps[index]
    runners = [check.runner] if check.runner else [r for r, _ in reading.seen]
    runners = [r for r in runners if check.runner or r.check == check.kind]
    languages = {runner.language for runner in runners} or {"js" * (step.argv[:1] in _FOR_JS)}
    exact = check.runner and not (check.runner.running_total or check.runner.counts_modules)
    return Probe(
        check=check.kind,
        scope="part" if check.part else "whole",
        outcome=summary.outcome,
        command=step.shown,
        folder=step.folder,
        also=tuple(dict.fromkeys((*check.also, *(kind for r in runners for kind in r.also)))),
        language=languages.pop() if len(languages) == 1 else "",
        passed=summary.passed if exact or not reading.drops_lines(index) else 0,
        detail=summary.line,
    )


def _by_output(reading: _Reading, index: int, known: set[str]) -> list[tuple[int, Probe]]:
    """Checks that a script, a task or a commit hook ran without saying so."""
    found = {}
    for runner, summary in sorted(reading.seen, key=lambda pair: pair[1].outcome == "fail"):
        # A stray line in the style of a linter is too little to fail an unknown script on.
        stray = summary.outcome == "fail" and runner.silent and reading.result.status == 0
        if runner.check not in known and summary.outcome != "empty" and not stray:
            check = Check(runner.check, runner, also=runner.also)
            found[runner.check] = (index, _probe(reading, index, check, summary))
    return list(found.values())


def _run(reading: _Reading, index: int) -> Probe:
    """A program's failing status may be just what the change was meant to bring about."""
    step = reading.steps[index]
    outcome: Outcome = "pass" if _status_of(reading, index, {}) == 0 else "unknown"
    also = ("build", "types") if step.argv[:2] in _COMPILES_FIRST else ()
    return Probe(0.0, "run", "part", outcome, step.shown[:200], step.folder, also)


def exact_probes(
    line: str, steps: Sequence[Step], kind: str, result: Result, folder: str
) -> list[Probe]:
    """For a command whose whole output and own status are known, of this kind if one is given."""
    checks = [check for step in steps for check in step.checks if kind in ("", check.kind)]
    step = Step(steps[0].argv if steps else (), line, folder, "", "")
    check = checks[0] if checks else declared(step.argv, kind)
    step = step._replace(checks=(check._replace(declared=check.declared or bool(kind)),))
    probes = [probe._replace(exact=True) for _, probe in probes_in([step], result)]
    if result.status and not result.stopped and all(p.outcome == "pass" for p in probes):
        probes[0] = probes[0]._replace(outcome="fail", detail=f"exit status {result.status}")
    return probes
