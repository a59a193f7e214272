"""Reading a shell line into the commands that it can run. Pure: nothing here touches a file.

`_lexer` reads words, `_scanner` cuts the line into simple commands and a skeleton of operators,
`_grammar` makes a tree of the skeleton, and `_positions` says where each command stands in it.
`_assembly` then fills in variables and looks behind wrappers.
`_zsh` holds what zsh reads otherwise.

The parser is our own because a command that a parser overlooks is a deny rule that does not hold.
tree-sitter-bash overlooks some without reporting an error, such as backticks in a heredoc, and
bashlex rejects about one real line in ten.
"""

from hook_core._script.model import Assignment, Command, Move, Redirect, Script, Word
from hook_core.shell._parse import parse

__all__ = ["Assignment", "Command", "Move", "Redirect", "Script", "Word", "parse"]
