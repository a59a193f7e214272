"""Reading a shell line into the commands that it can run. Pure: nothing here touches a file.

tree-sitter-bash supplies the grammar. Its known faults are all in how it cuts text into words,
where it hides commands without reporting an error, so it is never shown words: `_scanner` cuts
the line as bash does and hands it a skeleton with one placeholder for each simple command.
"""

from hook_core._script.model import Assignment, Command, Move, Redirect, Script, Word
from hook_core.shell._parse import parse

__all__ = ["Assignment", "Command", "Move", "Redirect", "Script", "Word", "parse"]
