"""Taking the fixable rules out of their files."""

from collections.abc import Iterator, Sequence

from hook_core._tools.lint.model import LintFinding
from hook_core._tools.lint.survey import Survey
from hook_core.environment import Environment
from hook_core.permissions.store import Removal, note_fix, remove_allow_rules


def fix_files(
    findings: Sequence[LintFinding], survey: Survey, env: Environment
) -> Iterator[list[LintFinding]]:
    """Change one file after another, and yield the findings that are fixed in each.

    Raises `FileError` with that file as it was. All that was done is one change for `undo`.
    """
    removals: list[Removal] = []
    try:
        for file in survey.files:
            fixable = [found for found in findings if found.fixable and found.file == file.path]
            if fixable:
                indexes = {found.item.index for found in fixable if found.item}
                removals += remove_allow_rules(file, indexes)
                yield fixable
    finally:
        note_fix(env, removals)
