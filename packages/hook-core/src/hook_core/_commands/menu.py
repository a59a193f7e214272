"""A command whose subcommands are imported only when one runs, and listed by purpose."""

import pkgutil
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from typing import Any

import typer
import typer.main
from typer.core import TyperGroup

from hook_core.hooks import Subcommand

_HEADINGS = {
    "watch": "See what your sessions need and did",
    "work": "Check the work",
    "rules": "Look after your permission rules",
    "setup": "Set up",
}
_Command = Any
"""Typer's own type for a command has moved between its releases."""


def with_menu(
    app: typer.Typer,
    own: Sequence[Subcommand],
    more: Callable[[], Sequence[Subcommand]] = tuple,
) -> None:
    """Give `app` these subcommands. `more` is asked only for a name that is not in `own`."""

    class Menu(TyperGroup):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            self.commands = self._lazy = _LazyCommands(self.commands, own, more)

        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, self._lazy))
            for purpose, heading in _HEADINGS.items():
                names = [name for name in self._lazy if self._lazy.purpose(name) == purpose]
                rows = [(n.ljust(width), self._lazy[n].get_short_help_str(200)) for n in names]
                if rows:
                    with formatter.section(heading):
                        formatter.write_dl(rows)

    app.info.cls = Menu


class _LazyCommands(MutableMapping[str, _Command]):
    """Subcommands by name. Looking one up imports it."""

    def __init__(
        self,
        loaded: MutableMapping[str, _Command],
        own: Sequence[Subcommand],
        more: Callable[[], Sequence[Subcommand]],
    ) -> None:
        self._loaded = dict(loaded)
        self._declared = {subcommand.name: subcommand for subcommand in own}
        self._more = more

    def purpose(self, name: str) -> str:
        return self._declared[name].purpose if name in self._declared else "setup"

    def _declare_more(self) -> None:
        for subcommand in self._more():
            self._declared.setdefault(subcommand.name, subcommand)
        self._more = tuple

    def __getitem__(self, name: str) -> _Command:
        if name not in self._loaded:
            if name not in self._declared:
                self._declare_more()
            self._loaded[name] = _load(self._declared[name])
        return self._loaded[name]

    def __setitem__(self, name: str, command: _Command) -> None:
        self._loaded[name] = command

    def __delitem__(self, name: str) -> None:
        self._loaded.pop(name, None)
        self._declared.pop(name, None)

    def __iter__(self) -> Iterator[str]:
        self._declare_more()
        return iter([*self._declared, *(n for n in self._loaded if n not in self._declared)])

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _load(subcommand: Subcommand) -> _Command:
    target = pkgutil.resolve_name(subcommand.reference)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(target, typer.Typer):
        holder.add_typer(target, name=subcommand.name)
    else:
        holder.command(subcommand.name)(target)
    return typer.main.get_group(holder).commands[subcommand.name]
