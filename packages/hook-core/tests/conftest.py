import pytest

from hook_core.permissions import Mode, ToolCall, judge
from hook_core.permissions._verdict import SUBJECTS


@pytest.fixture
def verdict(machine):
    """`verdict("git push", deny=[...])`, in this process, with the rules in the local file."""

    def verdict(subject, tool="Bash", mode="default", given=None, cwd=None, **rules):
        if rules:
            machine.rules(**rules)
        subject = subject.replace("{project}", str(machine.project))
        subject = subject.replace("{home}", str(machine.home))
        given = ({SUBJECTS[tool]: subject} if tool in SUBJECTS else {}) | (given or {})
        return judge(ToolCall(tool, given, cwd or machine.project, Mode(mode)), machine.env)

    return verdict


@pytest.fixture
def covers(verdict):
    """Whether the hook would allow a line, were its syntax one that Claude Code asks about."""
    return lambda line, **more: verdict(f"{line}\n:", **more).hook == "allow"
