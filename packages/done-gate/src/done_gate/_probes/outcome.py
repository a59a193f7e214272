"""The probes of a line, from its steps, its one output and its one exit status."""

from collections.abc import Sequence
from dataclasses import replace

from done_gate._events import Kind, Outcome, Probe
from done_gate._probes.checks import Check, declared
from done_gate._probes.line import steps_of
from done_gate._probes.output import Output, output_of, outputs_of, summary_of
from done_gate._probes.reach import Limits, limits_of, passed_on_by_script
from done_gate._probes.settling import settle, settle_a_stranger
from done_gate._probes.status import Result, Statuses, shell_errors
from done_gate._probes.step import Step
from done_gate._probes.summary import Summary, plain, summaries_in
from done_gate._probes.tally import Tally, tally_of
from done_gate._probes.tasks import limits_in_script, with_scripts, without_tests
from hook_core.masking import mask

__all__ = ["Result", "exact_probes", "probes_in"]

_READ_OF_A_SCRIPT = 1500
"""A runner's summary is at the end, and most scripts hide none."""
_LONGEST_RUN = 200
_ELSEWHERE = "$HOST"
"""Another machine may hold any code, so a run there has a place that is not known."""
_COMPILES_FIRST = ("cargo", "go", "dotnet", "swift")

_Placed = tuple[int, Probe]


def probes_in(steps: Sequence[Step], result: Result) -> list[_Placed]:
    """Each probe, with the index of its step."""
    hiding = [index for index, step in enumerate(steps) if _may_hide_checks(step)]
    has_checks = any(step.checks for step in steps)
    if not hiding and not has_checks:
        return []
    text = plain(result.output if has_checks else result.output[-_READ_OF_A_SCRIPT:])
    seen = summaries_in(text) if hiding else []
    outputs = outputs_of(steps, result, text, seen)
    steps, found = _as_shown(steps, outputs, result)
    checks = [(index, check) for index in outputs for check in steps[index].checks]
    said = {
        (index, check): summary_of(check, outputs[index], alone=len(checks) == 1)
        for index, check in checks
    }
    line = Statuses(steps, result, text, said, shell_errors(steps, text) if has_checks else ())
    for (index, check), summary in said.items():
        if (summary and summary.outcome == "pass") or not line.was_skipped(index):
            settled = settle(line, index, check, outputs[index])
            found.append((index, _probe(steps[index], check, settled, outputs[index])))
    if hiding:
        output = output_of(steps, hiding[-1], result, text, seen)
        kinds = {probe.check for _, probe in found}
        found += [(hiding[-1], p) for p in _by_output(steps[hiding[-1]], output, result, kinds)]
    probed = {index for index, _ in found}
    if tries := [index for index in hiding if steps[index].runs and index not in probed]:
        found.append((tries[-1], _run(line, tries[-1])))
        if not has_checks:
            found += _by_a_stranger(line, tries[-1], output)
    return sorted(found, key=lambda placed: placed[0])


def _may_hide_checks(step: Step) -> bool:
    """Whether a script, a task or a hook stands between the step and any runner."""
    if step.git:
        return step.git in ("commit", "push")
    if step.checks:
        return any(not check.runner for check in step.checks)
    return step.runs and step.before != "|"


def _as_shown(
    steps: Sequence[Step], outputs: dict[int, Output], result: Result
) -> tuple[Sequence[Step], list[_Placed]]:
    """The steps, with a lone task as what its output shows, and any doubt about its tests."""
    checks = [(index, check) for index in outputs for check in steps[index].checks]
    if len(checks) != 1 or checks[0][1].runner:
        return steps, []
    [(index, named)] = checks
    step, output = steps[index], outputs[index]
    whole = not (output.drops_lines or step.log or result.stopped)
    check = with_scripts(named, output.text, whole=whole)
    doubts = []
    kinds = [runner.check for runner, _ in output.seen]
    if whole and (other := without_tests(check, output.text, kinds)):
        doubt = Summary("unknown", "its output shows no test run")
        doubts.append((index, _probe(step, check._replace(also=()), doubt, output)))
        check = other
    limits = limits_in_script(check, output.text, step.folder)
    if any(limits):
        pairs = zip(step.limits, limits, strict=True)
        step = step._replace(limits=Limits(*(given or scripted for given, scripted in pairs)))
        check = check._replace(part=True)
    return [*steps[:index], step._replace(checks=(check,)), *steps[index + 1 :]], doubts


def _probe(step: Step, check: Check, summary: Summary, output: Output) -> Probe:
    runners = output.runners(check)
    languages = {runner.language for runner in runners} or {check.language}
    also = (*check.also, *(kind for runner in runners for kind in runner.also))
    tally = _tally(check, summary.outcome, output)
    if summary.outcome == "pass" and tally.skipped and not (tally.passed or output.drops_lines):
        summary = Summary("empty", "every test was skipped")
    return Probe(
        check=check.kind,
        scope="part" if check.part or summary.sifted else "whole",
        outcome=summary.outcome,
        command=step.shown,
        folder=f"{step.folder}/{_ELSEWHERE}" if step.found.hosts else step.folder,
        prebuilt=_runs_the_last_build(step, check),
        also=tuple(kind for kind in dict.fromkeys(also) if kind != check.kind),
        language=languages.pop() if len(languages) == 1 else "",
        detail=summary.line,
        glimpsed=summary.glimpsed,
        runner=runners[0].name if len(runners) == 1 else "",
        task=check.task,
        **tally._asdict(),
        **_limits_to_record(step)._asdict(),
    )


def _limits_to_record(step: Step) -> Limits:
    """A secret that is taken for a filter has lost the option by which the ledger would mask it."""
    if not any(step.limits):
        return step.limits
    masked = mask(step.shown)
    secrets = [word for word in step.argv if word in step.shown and word not in masked]

    def hidden(value: str) -> str:
        return "[masked]" if any(secret in value for secret in secrets) else value

    return Limits(*(tuple(map(hidden, values)) for values in step.limits))


def _runs_the_last_build(step: Step, check: Check) -> bool:
    return bool(check.runner and set(check.runner.prebuilt).intersection(step.argv))


def _tally(check: Check, outcome: Outcome, output: Output) -> Tally:
    if check.kind != "test" or outcome == "unknown":
        return Tally()
    runner = check.runner
    if runner and not (runner.tally or runner.failures):  # tox leaves the counting to pytest.
        runners = [each for each, _ in summaries_in(output.text) if each.check == "test"]
    else:
        runners = output.runners(check)
    tally = tally_of(runners, output.text)
    if outcome != "fail":
        tally = tally._replace(failed=0, failures=())
    has_one_total = runner and not (runner.running_total or runner.counts_modules)
    if output.drops_lines and not has_one_total:
        return tally._replace(passed=0, skipped=0)
    return tally


def _by_output(step: Step, output: Output, result: Result, known: set[Kind]) -> list[Probe]:
    """Checks that a script, a task or a commit hook ran without saying so. A failure wins."""
    shows_tests = any(runner.check == "test" for runner, _ in output.seen)
    if shows_tests and step.runs and not any(step.limits):
        step = step._replace(limits=_hidden_limits(step, output))
    found = {}
    for runner, summary in sorted(output.seen, key=lambda pair: pair[1].outcome == "fail"):
        # A stray line in the style of a linter is too little to fail an unknown script on.
        is_stray = summary.outcome == "fail" and runner.silent and result.status == 0
        if runner.check not in known and summary.outcome != "empty" and not is_stray:
            check = Check(runner.check, runner, part=step.limits.narrows(step.folder))
            found[runner.check] = _probe(step, check, summary, output)
    return sorted(found.values(), key=lambda probe: probe.check != "test")


def _hidden_limits(step: Step, output: Output) -> Limits:
    """Those of a task or a script that is only known by its output to be a check."""
    if not step.found.tasks:
        return limits_of([passed_on_by_script(step.found)], step.folder)
    return limits_in_script(Check("test", task=step.found.tasks[0].name), output.text, step.folder)


def _by_a_stranger(line: Statuses, index: int, output: Output) -> list[_Placed]:
    """Code in the line itself is the agent's own try, whatever it prints."""
    step = line.steps[index]
    is_inline = step.found.interprets and not step.found.script
    summary = None if is_inline or step.found.hosts else settle_a_stranger(step, line.text)
    return [(index, _probe(step, Check("test", part=True), summary, output))] if summary else []


def _run(line: Statuses, index: int) -> Probe:
    """A try of the code. Its failing status may be just what the change was meant to bring."""
    step = line.steps[index]
    compiles = step.found.program in _COMPILES_FIRST and step.found.action == ("run",)
    return Probe(
        check="run",
        scope="part",
        outcome="pass" if line.of(index) == 0 else "unknown",
        command=step.shown[:_LONGEST_RUN],
        folder=step.folder,
        also=("build", "types") if compiles else (),
    )


def exact_probes(
    line: str, steps: Sequence[Step], kind: str, result: Result, folder: str
) -> list[Probe]:
    """For a command whose whole output and own status are known, of this kind if one is given."""
    fitting = [(s, check) for s in steps for check in s.checks if kind in ("", check.kind)]
    if fitting:
        step, check = fitting[0]
    else:
        step = (steps or steps_of("true"))[0]._replace(folder=folder)
        check = declared((), kind, " ".join(step.argv))
    check = check._replace(declared=check.declared or bool(kind))
    alone = Step(
        step.argv, line, step.folder, "", "", step.found, checks=(check,), limits=step.limits
    )
    probes = [replace(probe, exact=True) for _, probe in probes_in([alone], result)]
    if result.status and not result.stopped and all(p.outcome == "pass" for p in probes):
        probes[0] = replace(probes[0], outcome="fail", detail=f"exit status {result.status}")
    return probes
