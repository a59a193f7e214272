"""Where each simple command stands in the line, from tree-sitter's tree of the skeleton."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from hook_core._script.model import Operator
from hook_core.shell._reading import MOST_PIPES, Block, Reading

_BASH = Language(tree_sitter_bash.language())
_IN_ORDER = frozenset({"program", "subshell", "compound_statement", "do_group"})
_REPEATED = frozenset({"for_statement", "while_statement", "function_definition"})
_BODIES = frozenset({"do_group", "case_item", "elif_clause", "else_clause", "function_definition"})
_MOST_GIVEN = 64


class Position(NamedTuple):
    before: Operator = ""
    after: Operator = ""
    piped: bool = False
    fed: bool = False
    """Its input is a pipe, its own or that of a group around it."""
    background: bool = False
    conditional: bool = False
    repeated: bool = False
    """It may run again in the same shell."""
    shells: tuple[int, ...] = ()
    """The subshells around it."""
    given: frozenset[int] = frozenset()
    """The assignments and changes of folder that surely succeeded before it."""
    redirects: tuple[int, ...] = ()
    """The redirects of the groups around it."""


_Item = tuple[Node, Position]


def locate(block: Block, reading: Reading) -> list[Position]:
    """One position for each of the block's simple commands, whatever the tree makes of it."""
    if block.skeleton in ([], ["c0"], ["c0", ";"]):
        return [Position()] * len(block.simples)
    if block.skeleton.count("|") > MOST_PIPES:
        reading.note(f"it has more than {MOST_PIPES:,} pipes")
    # The parser's error recovery is slow, and a line with a problem is covered by nothing anyway.
    found = {} if reading.problem else _Walk(block).run()
    if len(found) < len(block.simples) or not found:
        reading.note("it has a syntax error")
    lost = Position(";", ";", conditional=True)
    return [found.get(index, lost) for index in range(len(block.simples))]


class _Walk:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.source = " ".join(block.skeleton).encode()
        ends = list(itertools.accumulate(len(token) + 1 for token in block.skeleton))
        self.closers = {ends[token] - 1: index for token, index in block.closers.items()}

    def run(self) -> dict[int, Position]:
        root = _parse(self.source)
        found: dict[int, Position] = {}
        stack = [] if root is None or root.has_error else [(root, Position())]
        while stack:
            node, position = stack.pop()
            if (index := self._index(node)) is not None:
                found[index] = position
            elif node.type == "list":
                stack += self._list(node, position)
            elif node.type == "pipeline":
                stack += self._pipeline(node, position)
            else:
                if node.parent and (index := self.closers.pop(node.end_byte, None)) is not None:
                    found[index] = position
                    position = position._replace(redirects=(*position.redirects, index))
                stack += self._sequence(node, position)
        return found

    def _index(self, node: Node) -> int | None:
        if node.type == "program" or not 1 < node.end_byte - node.start_byte < 8:
            return None
        text = self.source[node.start_byte : node.end_byte]
        return int(text[1:]) if text[:1] == b"c" and text[1:].isdigit() else None

    def _giving(self, position: Position, node: Node, *, moves: bool) -> Position:
        """`position`, for what runs only after `node` has."""
        if (index := self._index(node)) is None or len(position.given) >= _MOST_GIVEN:
            return position
        simple = self.block.simples[index]
        if simple.words and simple.words[0].text != "export":
            counts = moves and simple.words[0].text in ("cd", "pushd") and not simple.negated
        else:
            counts = bool(simple.assigned) and not simple.redirects
        return position._replace(given=position.given | {index}) if counts else position

    def _list(self, node: Node, outer: Position) -> Iterator[_Item]:
        members: list[tuple[Node, Operator]] = []
        after = outer.after
        while node.type == "list":
            node, operator, right = node.children
            members.append((right, after))
            after = "&&" if operator.type == "&&" else "||"
        members.append((node, after))
        chain, before = outer, outer.before
        for count, (member, after) in enumerate(reversed(members)):
            skippable = count > 0 and before == "||"
            if skippable:
                chain = outer
            yield member, chain._replace(before=before, after=after)
            if not skippable:
                chain = self._giving(chain, member, moves=True)
            before = after

    def _pipeline(self, node: Node, outer: Position) -> Iterator[_Item]:
        members = node.named_children
        for member in members[:-1]:
            yield member, outer._replace(after="|", piped=True)
            outer = outer._replace(before="|", fed=True)
        yield members[-1], outer

    def _sequence(self, node: Node, outer: Position) -> Iterator[_Item]:
        kind, children = node.type, node.children
        if kind == "subshell":
            outer = outer._replace(shells=(*outer.shells, node.start_byte), repeated=False)
        outer = outer._replace(
            conditional=outer.conditional or kind in _BODIES,
            repeated=outer.repeated or kind in _REPEATED,
        )
        last = node.named_child(node.named_child_count - 1) if node.named_child_count else None
        for child, following in itertools.zip_longest(children, children[1:]):
            if child.type == "then":
                outer = outer._replace(conditional=True)
            if not child.is_named:
                continue
            after: Operator = outer.after if child == last and kind in _IN_ORDER else ";"
            if following is not None and following.type == "&":
                yield child, outer._replace(after="&", background=True)
                outer = outer._replace(before="&")
                continue
            yield child, outer._replace(after=after)
            outer = outer._replace(before=";")
            if kind in _IN_ORDER or kind == "for_statement":
                outer = self._giving(outer, child, moves=False)


def _parse(source: bytes) -> Node | None:
    """None as soon as the parser meets an error, without waiting for it to recover."""
    tree = Parser(_BASH).parse(
        lambda offset, _: source[offset : offset + 4096],
        progress_callback=lambda _, has_error: has_error,
    )
    return tree.root_node if tree else None
