"""A digest of what code means. It leaves out only what cannot matter: in doubt, it differs."""

import ast
import functools
import hashlib
import re
import warnings
from collections.abc import Callable
from typing import NamedTuple

from done_gate._paths import extension, language

_LARGEST_PARSED = 128 << 10
_SOURCE_NAME = "<digest>"
warnings.filterwarnings("ignore", module=_SOURCE_NAME)  # Another's bad escapes are not our news.

_DOUBLE = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_DOUBLE_OVER_LINES = r'"[^"\\]*+(?:\\(?s:.)[^"\\]*+)*+"'
_SINGLE = r"'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"
_SINGLE_OVER_LINES = r"'[^']*+'"
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_BACKTICKS = r"`[^`]*+(?:`|\Z)"
_RUST_RAW = r'#"(?s:.*?)"#'
_ESCAPED = r"\\."

# A comment must follow white space, so that `http://x` in markup and `a/*` in a pattern are code.
_SLASHES = r"(?<!\S)//[^\n]*|(?<![^\s({])/\*(?s:.*?)\*/"
_HASH = r"(?<!\S)#[^\n]*"

_DIRECTIVE = re.compile(
    r"//(?:go:|export |/ ?<reference| \+build)|#!|@(?:jest|vitest)-environment|@jsx"
    r"|frozen_string_literal|coding[:=]"
)
"""A comment that a compiler or a test runner obeys."""
_COMMENTS_THAT_RUN = re.compile(r'// (?:Unordered o|O)utput:|import "C"|//[/!] ```')
"""Go's examples and cgo, and Rust's doctests."""
_VERBATIM_BLOCK = re.compile(r"""<<[-~<]?\s?['"]?[A-Za-z_]|[:-] [|>][-+]?\n""")
"""A heredoc, or a block of YAML, in which a line that starts with `#` is text."""
_VERSIONED = ("package.json", "composer.json", "deno.json", "pyproject.toml", "Cargo.toml")
_VERSION = re.compile(r"""(?m)^[ \t]*"?version"? ?[:=] ?["'][\w.+-]+["']""")
_RUST_LINT_MARKER = re.compile(r"#!?\[allow\([^\]]*\)\]")
_DOCSTRING = re.compile(
    r"""([\w)\]]:[ \t]*(?:#[^\n]*)?\n)\s*r?("{3}|'{3})(?:(?!\2|>>>)(?s:.))*+(?:\2[ \t]*$|\Z)""",
    re.MULTILINE,
)
"""A string that is a statement by itself, at the start of a block, and that holds no doctest."""
_END_OF_A_COMMENT = re.compile(r"\A(?:[ \t]*\*(?!/)[^\n]*\n)*[ \t]*\*/")
_WORDS_IN_A_COMMENT = re.compile(r"(?m)^[ \t]*\*(?: @\w.*| (?:[\w'`,.()-]+ ){3}\w.*)?$")
"""A line such as ` * Adds up the prices`. ` * qty` goes on with a product."""

_BLANK_LINES = re.compile(r"[ \t]*\n(?:[ \t]*\n)*")
_AROUND_A_LINE_BREAK = re.compile(r"[ \t]*\n\s*")
_SPACES = re.compile(r"[ \t]{2,}|\t")
# These two start with the character that they seek, which makes the search several times as quick.
_WRAPPED = re.compile(r"\s(?:(?<=[(\[{,]\s)\s*+|\s*+(?=[)\]}]))")
_LAST_COMMA = re.compile(r",(?<![\[,],)(?=[\]}])")
_LAST_COMMA_OF_A_CALL = re.compile(r",(?=\))")


def _lines(code: str) -> str:
    """For a language in which indentation and spaces may matter."""
    return _BLANK_LINES.sub("\n", code + "\n").strip("\n")


def _braces(code: str) -> str:
    """Line breaks stay, except inside a list, since one can end a statement."""
    code = _SPACES.sub(" ", _AROUND_A_LINE_BREAK.sub("\n", code.strip()))
    return _LAST_COMMA.sub("", _WRAPPED.sub("", code))


def _braces_without_tuples(code: str) -> str:
    return _LAST_COMMA_OF_A_CALL.sub("", _braces(code))


class _Syntax(NamedTuple):
    strings: str
    comments: str
    layout: Callable[[str], str]


_C_LIKE = _Syntax(f"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}", _SLASHES, _braces)
_SHELL_LIKE = _Syntax(f"{_TRIPLE}|{_DOUBLE_OVER_LINES}|{_SINGLE_OVER_LINES}", _HASH, _lines)
_STYLES = _Syntax(f"{_DOUBLE}|{_SINGLE}", r"/\*(?s:.*?)\*/", _lines)
_SYNTAX = {
    "python": _Syntax(f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}", r"#[^\n]*", _lines),
    "js": _Syntax(
        f"{_DOUBLE}|{_SINGLE}|{_BACKTICKS}|{_ESCAPED}",
        rf"(?<=[\s>])\{{/\*(?s:.*?)\*/\}}|{_SLASHES}",
        _braces_without_tuples,
    ),
    "go": _Syntax(f"{_DOUBLE}|{_CHARACTER}|{_BACKTICKS}", _SLASHES, _braces_without_tuples),
    "rust": _Syntax(f"{_RUST_RAW}|{_DOUBLE_OVER_LINES}|{_CHARACTER}", _SLASHES, _braces),
    "sql": _Syntax(f"{_DOUBLE}|{_SINGLE_OVER_LINES}", r"--[^\n]*", _lines),
    **dict.fromkeys(("jvm", "dotnet", "swift", "zig", "sol", "proto"), _C_LIKE),
    **dict.fromkeys(("c", "mod"), _C_LIKE._replace(layout=_lines)),
    **dict.fromkeys(("php", "dart"), _Syntax(_SHELL_LIKE.strings, _SLASHES, _lines)),
    **dict.fromkeys(("shell", "ruby", "elixir", "toml", "yaml", "yml", "tf"), _SHELL_LIKE),
    **dict.fromkeys(("css", "scss", "less"), _STYLES),
}
"""By language, or else by extension. Any other file is compared as it is."""


def digest(path: str, text: str) -> str:
    """Of a whole file."""
    text = text.removeprefix("\ufeff")
    if extension(path) in ("py", "pyi") and (tree := _python_tree(text)):
        return _hash(tree)
    return _of_text(path, text)


def passage_digest(path: str, text: str) -> str:
    """Of a piece of a file, which may start inside a comment."""
    if "*" in text and language(path) not in ("python", "shell", "ruby", "other", ""):
        text = _WORDS_IN_A_COMMENT.sub("", _END_OF_A_COMMENT.sub("", text))
    return _of_text(path, text)


def is_only_a_release(before: str, after: str) -> bool:
    """Whether two digests are of a manifest that differs in no more than its version."""
    rest, has_a_version, _ = before.partition("+")
    return bool(has_a_version) and after.startswith(f"{rest}+")


def _of_text(path: str, text: str) -> str:
    whole = _hash(_meaning(path, text))
    if not path.endswith(_VERSIONED):
        return whole
    return f"{_hash(_meaning(path, _VERSION.sub('', text, count=1)))}+{whole}"


def _hash(meaning: str) -> str:
    return hashlib.blake2b(meaning.encode(errors="replace"), digest_size=8).hexdigest()


def _python_tree(text: str) -> str:
    """Its syntax tree without docstrings, as text. Empty if it is too large or does not parse."""
    if len(text) > _LARGEST_PARSED:
        return ""
    try:
        pending: list[object] = [ast.parse(text, _SOURCE_NAME)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    docstrings_matter = "__doc__" in text or ">>>" in text
    words = []
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += ("]", *node, "[")
        elif not isinstance(node, ast.AST):
            words.append(hex(node) if type(node) is int else repr(node))
        elif docstrings_matter or not _is_docstring(node):
            words.append(type(node).__name__)
            pending += [getattr(node, name, None) for name in node._fields]
    return " ".join(words)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _meaning(path: str, text: str) -> str:
    name = language(path) if language(path) in _SYNTAX else extension(path)
    syntax = _SYNTAX.get(name)
    if syntax is None or not _can_be_lexed(name, syntax, text):
        return text
    if name != "shell":  # To a shell, a carriage return is part of the last word.
        text = text.replace("\r\n", "\n")
    if name == "python" and ('"""' in text or "'''" in text):
        text = _DOCSTRING.sub(r"\1", text)
    elif name == "rust":
        text = _RUST_LINT_MARKER.sub("", text)
    code, kept = _split(syntax, text)
    if name in ("js", "python"):
        kept = [_in_double_quotes(string) for string in kept]
    return "\0".join((syntax.layout(code), *kept))


def _can_be_lexed(name: str, syntax: _Syntax, text: str) -> bool:
    if name in ("go", "rust"):
        return not _COMMENTS_THAT_RUN.search(text)
    return syntax.strings != _SHELL_LIKE.strings or not _VERBATIM_BLOCK.search(text)


def _split(syntax: _Syntax, text: str) -> tuple[str, list[str]]:
    """The code, with a mark in place of each string or directive, and those."""
    pieces = _splitter(syntax).split("\n" + text)
    code, kept = [pieces[0]], []
    for string, comment, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if string or _DIRECTIVE.search(comment):
            kept.append(string or comment)
            code.append("\0")
        elif "\n" in comment:
            code.append("\n")
        code.append(following)
    return "".join(code), kept


@functools.cache
def _splitter(syntax: _Syntax) -> re.Pattern[str]:
    return re.compile(rf"""(?=["'`/#\\{{-])(?:({syntax.strings})|({syntax.comments}))""")


def _in_double_quotes(string: str) -> str:
    inside = string[1:-1]
    is_plain = string[0] == "'" and "'" not in inside and '"' not in inside
    return f'"{inside}"' if is_plain else string
