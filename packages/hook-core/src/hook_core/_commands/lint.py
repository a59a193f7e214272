"""`hook-core lint`: the rules that are dead, dangerous or not what they seem."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import orjson
import typer

from hook_core._commands.output import counted, print_styled
from hook_core._tools.lint.fix import fix_file
from hook_core._tools.lint.model import Fault, Finding, masked
from hook_core._tools.lint.review import review
from hook_core._tools.lint.sources import Sources, read_sources
from hook_core.cli import print_json
from hook_core.display import one_line, short_path, visible
from hook_core.environment import Environment

_GRAVE = (Fault.SECRET, Fault.MALFORMED, Fault.BROAD)
_INDENT = " " * 13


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
    sources = read_sources(env)
    findings = review(sources)
    fixed: set[Finding] = set()
    for path in sources.files if fix else ():
        fixed.update(done := fix_file(path, findings, sources))
        if done:  # At once, since the next file may fail.
            print_styled(_diff(path, done, env), stderr=as_json)
    left = [finding for finding in findings if finding not in fixed]
    if as_json:
        for finding in findings:
            print_json(_as_json(finding, finding in fixed))
    else:
        print_styled([*_report(left, env), *_summary(sources, left, len(fixed), env)])
    if left:
        raise typer.Exit(1)


def _as_json(finding: Finding, fixed: bool) -> dict[str, Any]:
    entry, cause = finding.entry, finding.cause
    return {
        "rule": entry and masked(entry.rule.text),
        "kind": finding.flaw.fault,
        "list": entry and entry.rule.kind,
        "file": str(finding.file),
        "reason": finding.flaw.reason,
        "fix": finding.flaw.fix,
        "by": cause and {"rule": masked(cause.rule.text), "file": str(cause.rule.file)},
        "fixable": finding.fixable,
        "fixed": fixed,
    }


def _diff(path: Path, fixed: Sequence[Finding], env: Environment) -> list[tuple[str, str]]:
    """Without context lines, which might hold credentials that we cannot recognise."""
    name = visible(short_path(path, env.home))
    lines = [(f"--- {name}\n+++ {name}\n", "bold")]
    for fault in Fault:
        entries = [f.entry for f in fixed if f.entry and f.flaw.fault is fault]
        advice = "; replace these credentials" * (fault is Fault.SECRET)
        lines += [(f"@@ permissions.allow: {fault}{advice} @@\n", "cyan")] * bool(entries)
        quoted = (orjson.dumps(masked(entry.rule.text)).decode() for entry in entries)
        lines += [(f"-  {visible(text)}\n", "red") for text in quoted]
    return [*lines, ("\n", "")]


def _report(findings: Sequence[Finding], env: Environment) -> list[tuple[str, str]]:
    lines = []
    for path, own in itertools.groupby(findings, lambda finding: finding.file):
        lines.append((visible(short_path(path, env.home)) + "\n", "bold"))
        for finding in own:
            (fault, reason, fix), entry = finding.flaw, finding.entry
            subject = f"{entry.rule.kind} {masked(entry.rule.text)}" if entry else "the file"
            lines += [
                (f"  {fault:<11}", "red" if fault in _GRAVE else "yellow"),
                (f"{one_line(subject)}\n", ""),
                (f"{_INDENT}{one_line(reason, 400)}\n{_INDENT}Fix: {one_line(fix, 400)}\n", "dim"),
            ]
        lines.append(("\n", ""))
    return lines


def _summary(
    sources: Sources, left: Sequence[Finding], removed: int, env: Environment
) -> list[tuple[str, str]]:
    unused = (e.rule.file for e in sources.entries if e.tool and e.rule not in sources.in_force)
    lines = [
        (
            f"Note: the allow rules of {visible(short_path(path, env.home))} are not in force: "
            "the folder is not trusted, or your organisation allows only its own rules.\n",
            "dim",
        )
        for path in dict.fromkeys(unused)
        if path.parent != env.config_dir or path.name == "settings.json"
    ]
    rules, files = (
        counted(len(sources.entries) - removed, "rule"),
        counted(len(sources.files), "file"),
    )
    text = f"Removed {counted(removed, 'rule')}. " * bool(removed)
    text += f"{counted(len(left), 'finding') if left else 'No findings'} in {rules} from {files}."
    if fixable := sum(finding.fixable for finding in left):
        text += f" `hook-core lint --fix` removes {counted(fixable, 'rule')}."
    return [*lines, (text + "\n", "")]
