"""The status line's way through the shim. Claude Code prints its output as it is."""

from hook_core._claude.json_values import as_object, load, text_in
from hook_core._statusline import status_line
from hook_core.environment import Environment


def status_line_output(env: Environment, payload: bytes) -> bytes:
    line = status_line(env, text_in(as_object(load(payload)), "session_id"))
    return f"{line}\n".encode(errors="replace") if line else b""
