"""`claudenext lint`: the rules that are dead, dangerous or not what they seem."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from hook_core._claude.settings import is_server_copy
from hook_core._commands.output import Styled, print_styled
from hook_core._tools.lint.fix import fix_files
from hook_core._tools.lint.model import Fault, LintFinding
from hook_core._tools.lint.review import review
from hook_core._tools.lint.survey import Survey, take_survey
from hook_core.cli import print_json
from hook_core.display import counted, one_line, short_path, visible
from hook_core.environment import Environment

_GRAVE = (Fault.SECRET, Fault.MALFORMED, Fault.BROAD, Fault.DANGEROUS)
_INDENT = " " * 13
_LONGEST_SENTENCE = 400


def lint(
    fix: Annotated[
        bool,
        typer.Option(
            "--fix",
            help="Remove the allow rules that are shadowed, redundant, junk or secret, and show "
            "the diff. Deny and ask rules are never changed.",
        ),
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object a line for each finding.")
    ] = False,
) -> None:
    """Find faulty rules in the settings that apply here.

    Exits 1 when there are findings, or with --fix when some are left.
    """
    env = Environment.current()
    survey = take_survey(env)
    findings = review(survey)
    fixed: set[LintFinding] = set()
    if fix:
        for of_one_file in fix_files(findings, survey, env):
            fixed.update(of_one_file)
            print_styled(_diff(of_one_file, env), stderr=as_json)  # Now: the next file may fail.
    left = [finding for finding in findings if finding not in fixed]
    if as_json:
        for finding in findings:
            print_json(_as_json(finding, finding in fixed))
    else:
        summary = (_summary(survey, left, len(fixed)) + "\n", "")
        print_styled([*_report(left, env), *_notes(survey, env), summary])
    if left:
        raise typer.Exit(1)


def _as_json(finding: LintFinding, fixed: bool) -> dict[str, Any]:
    item, cause = finding.item, finding.cause
    return {
        "rule": item and item.shown,
        "kind": finding.flaw.fault,
        "list": item and item.rule.kind,
        "file": str(finding.file),
        "reason": finding.flaw.reason,
        "fix": finding.flaw.fix,
        "by": cause and {"rule": cause.shown, "file": str(cause.rule.file)},
        "fixable": finding.fixable,
        "fixed": fixed,
    }


def _file_name(path: Path, env: Environment) -> str:
    return visible(short_path(path, env.home))


def _diff(fixed: Sequence[LintFinding], env: Environment) -> Iterator[Styled]:
    """One file's, without context lines, which might hold credentials that we cannot recognise."""
    name = _file_name(fixed[0].file, env)
    yield f"--- {name}\n+++ {name}\n", "bold"
    for fault in Fault:
        items = [found.item for found in fixed if found.item and found.flaw.fault is fault]
        if not items:
            continue
        advice = "; replace these credentials" if fault is Fault.SECRET else ""
        yield f"@@ permissions.allow: {fault}{advice} @@\n", "cyan"
        for item in items:
            yield f"-  {visible(orjson.dumps(item.shown).decode())}\n", "red"
    yield "\n", ""


def _report(findings: Sequence[LintFinding], env: Environment) -> Iterator[Styled]:
    for path, of_one_file in itertools.groupby(findings, lambda finding: finding.file):
        yield _file_name(path, env) + "\n", "bold"
        for finding in of_one_file:
            flaw, item = finding.flaw, finding.item
            subject = f"{item.rule.kind} {item.shown}" if item else "the file"
            reason = one_line(flaw.reason, _LONGEST_SENTENCE)
            fix = one_line(flaw.fix, _LONGEST_SENTENCE)
            yield f"  {flaw.fault:<11}", "red" if flaw.fault in _GRAVE else "yellow"
            yield f"{one_line(subject)}\n", ""
            yield f"{_INDENT}{reason}\n{_INDENT}Fix: {fix}\n", "dim"
        yield "\n", ""


def _notes(survey: Survey, env: Environment) -> Iterator[Styled]:
    """A line for each sound file whose allow rules do not count."""
    idle = (item for item in survey.items if item.tool and item.rule not in survey.in_force)
    for path in dict.fromkeys(item.rule.file for item in idle):
        if path in survey.dropped or is_server_copy(path):
            continue
        note = (
            f"Note: the allow rules of {_file_name(path, env)} are not in force: "
            "the folder is not trusted, or your organisation allows only its own rules.\n"
        )
        yield note, "dim"


def _summary(survey: Survey, left: Sequence[LintFinding], removed: int) -> str:
    sentences = []
    if removed:
        sentences.append(f"Removed {counted(removed, 'rule')}.")
    findings = counted(len(left), "finding") if left else "No findings"
    rules = counted(len(survey.items) - removed, "rule")
    sentences.append(f"{findings} in {rules} from {counted(len(survey.files), 'file')}.")
    if fixable := sum(finding.fixable for finding in left):
        sentences.append(f"`claudenext lint --fix` removes {counted(fixable, 'rule')}.")
    return " ".join(sentences)
