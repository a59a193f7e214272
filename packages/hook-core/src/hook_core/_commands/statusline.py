"""`claudenext statusline`."""

import shutil
import sys
from dataclasses import replace

from hook_core._claude.json_values import as_object, load, text_in
from hook_core._statusline import status_line
from hook_core.environment import Environment


def statusline() -> None:
    """Print the line for Claude Code's status bar, given the client's JSON on standard input."""
    given = {} if sys.stdin.isatty() else as_object(load(sys.stdin.buffer.read()))
    env = Environment.current()
    columns = str(shutil.get_terminal_size().columns)
    env = replace(env, variables={**env.variables, "COLUMNS": columns})
    print(status_line(env, text_in(given, "session_id")))
