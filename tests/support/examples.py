"""A command line for every row and every form in `hook_core.programs`."""

from typing import NamedTuple

from hook_core.programs._rows import When
from hook_core.programs._table import PROGRAMS, Node
from hook_core.shell import parse


class Example(NamedTuple):
    line: str
    node: Node
    form: When | None

    @property
    def command(self):
        return next(each for each in parse(self.line).commands if not each.substituted)

    @property
    def runs_tool(self):
        return any(command.name == "tool" for command in parse(self.line).walk())


def _examples():
    for program in dict.fromkeys(PROGRAMS.values()):
        for node in program.descendants():
            start = " ".join(each.name for each in node.path)
            yield Example(f"{start} {node.row.example or ''}".strip(), node, None)
            for form in node.row.forms:
                arguments = form.option.split()[0] if form.example is None else form.example
                yield Example(f"{start} {arguments}".strip(), node, form)


EXAMPLES = list(_examples())
