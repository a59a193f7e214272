"""How a command speaks to a person. `hook_core.cli` makes both names public."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


class CommandError(Exception):
    """A failure that the user can mend. The message gives the cause and the fix."""


def console(*, stderr: bool = False) -> "Console":
    """A console that obeys no markup in what it is given. Style with `rich.text.Text`."""
    from rich.console import Console  # It is slow to import, and `--json` needs none of it.

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)
