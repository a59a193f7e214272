"""The two contracts that import-linter has no type for. pyproject.toml switches them on."""

import ast
import importlib
import importlib.util
from collections.abc import Iterator
from pathlib import Path

from importlinter import Contract, ContractCheck, fields, output


class _Listing(Contract):
    """A contract that is broken by each line that `faults` yields."""

    def check(self, graph, verbose):
        faults = sorted(self.faults(graph))
        return ContractCheck(kept=not faults, metadata={"faults": faults})

    def render_broken_contract(self, check):
        for fault in check.metadata["faults"]:
            output.print_error(fault, bold=False)


class PrivateModules(_Listing):
    """`a.b._c`, and all in it, is imported only from inside `a.b`."""

    def faults(self, graph) -> Iterator[str]:
        for importer in graph.modules:
            for imported in graph.find_modules_directly_imported_by(importer):
                if not all(f"{importer}.".startswith(f"{o}.") for o in _owners(imported)):
                    yield f"{importer} -> {imported}"


def _owners(module: str) -> list[str]:
    """The package around each private part: `a` and `a._b` for `a._b._c`."""
    parts = module.split(".")
    return [".".join(parts[:index]) for index, part in enumerate(parts) if part.startswith("_")]


class PublicNames(_Listing):
    """`importers` take from `library` only what its modules list in `__all__`."""

    library = fields.StringField()
    importers = fields.ListField(subfield=fields.StringField())

    def faults(self, graph) -> Iterator[str]:
        for package in self.importers:
            folder = Path(importlib.util.find_spec(package).origin).parent
            for file in folder.rglob("*.py"):
                for module, name in _taken_from(self.library, file):
                    if not _is_public(module, name, graph):
                        yield f"{file.relative_to(folder.parent)} -> {module}.{name}"


def _taken_from(library: str, file: Path) -> Iterator[tuple[str, str]]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == library:
            yield from ((node.module, alias.name) for alias in node.names)


def _is_public(module: str, name: str, graph) -> bool:
    is_module = f"{module}.{name}" in graph.modules  # PrivateModules judges those.
    return is_module or name in getattr(importlib.import_module(module), "__all__", ())
