"""Taking the fixable rules out of their files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hook_core._tools.lint.model import Finding
from hook_core._tools.lint.sources import Sources
from hook_core.files import FileError
from hook_core.permissions.store import edit_rules


def fix_file(path: Path, findings: Sequence[Finding], sources: Sources) -> list[Finding]:
    """Returns the findings that are now fixed. Raises `FileError`, with the file as it was."""
    fixed = [finding for finding in findings if finding.fixable and finding.file == path]
    unwanted = {finding.entry.index for finding in fixed if finding.entry}

    def remove(rules: list[Any]) -> None:
        seen = sources.allow_lists[path]
        if rules[: len(seen)] != seen:  # A rule that a session has just added does no harm.
            raise FileError(path, "its allow rules changed meanwhile; run the command again")
        rules[:] = [rule for index, rule in enumerate(rules) if index not in unwanted]

    if fixed:
        edit_rules(path, "allow", remove)
    return fixed
