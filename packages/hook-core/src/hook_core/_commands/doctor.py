"""`claudenext doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer
from rich.text import Text

from hook_core._doctor import examine
from hook_core.cli import console, print_json
from hook_core.display import one_line
from hook_core.environment import Environment

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


def doctor(
    as_json: Annotated[bool, typer.Option("--json", help="Print one object.")] = False,
) -> None:
    """Check that the hooks work here, and say what to mend.

    Entries that are out of date are mended at once. Exits 1 on a problem.
    """
    env = Environment.current()
    out = console()
    findings = []

    def shown(text: str) -> str:
        return one_line(text.replace(f" {env.home}/", " ~/"), 600)

    for finding in examine(env):
        findings.append(finding)
        if not as_json:
            status = (f"{finding.status:<9}", _STYLES[finding.status])
            out.print(
                Text.assemble(status, (f"{finding.subject:<12} ", "bold"), shown(finding.detail))
            )
            if finding.fix:
                out.print(f"{'':22}{shown(finding.fix)}", style="cyan")
    problems = sum(finding.status == "problem" for finding in findings)
    if as_json:
        print_json({"ok": not problems, "findings": [asdict(finding) for finding in findings]})
    else:
        out.print(f"\nProblems to mend: {problems}." if problems else "\nNo problem found.")
    raise typer.Exit(1 if problems else 0)
