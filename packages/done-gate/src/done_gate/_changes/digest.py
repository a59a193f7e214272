"""A digest of what code means: comments, docstrings, layout and quoting style are left out."""

import functools
import hashlib
import re

from done_gate._paths import extension, language

_DOUBLE = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_SINGLE = r"'[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_TRIPLE = r'"""(?s:.*?)"""' + r"|'''(?s:.*?)'''"
# A passage may start inside a block comment, whose lines then start with a star.
_SLASHES = r"//(?!go:)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\n[ \t]*+\*(?:/|(?=\s)[^\n]*)"
_HASH = r"#(?<![^\s]#)(?!!)[^\n]*"

_SYNTAX = {
    "python": (f"{_TRIPLE}|{_DOUBLE}|{_SINGLE}", r"#[^\n]*"),
    "js": (rf"{_DOUBLE}|{_SINGLE}|`[^`]*`|\\.", rf"\{{/\*(?s:.*?)\*/\}}|{_SLASHES}"),
    "go": (f"{_DOUBLE}|{_CHARACTER}|`[^`]*`", _SLASHES),
    "slashes": (f"{_DOUBLE}|{_CHARACTER}", _SLASHES),
    "php": (f"{_DOUBLE}|{_SINGLE}", _SLASHES),
    "hash": (f"{_DOUBLE}|{_SINGLE}", _HASH),
    "dashes": (f"{_DOUBLE}|{_SINGLE}", r"--[^\n]*"),
    "markup": (_DOUBLE, r"<!--(?s:.*?)-->"),
    "plain": (_DOUBLE, r"(?!)"),
}
_FAMILIES = {
    name: family
    for family, names in {
        "slashes": "rust jvm dotnet c swift zig sol proto css scss less jsonc mod",
        "php": "dart",
        "hash": "shell ruby elixir pl pm r jl toml yaml yml cfg ini tf mk cmake nix",
        "dashes": "sql lua hs elm",
        "markup": "html xml",
    }.items()
    for name in names.split()
}
_OPEN_TRIPLE = r'"""[^\n](?s:.*)\Z'
_IMPORTS = re.compile(
    r'(?:\n[ \t]*(?:(?:import|from|use) [^\n({]*(?:\{[^\n}]*\}[^\n]*)?|"[\w./-]+")(?=\n)\n*?){2,}'
)
_INDENTED = ("py", "pyi", "yaml", "yml")
_DOCSTRING = re.compile(
    rf"(\A\s*|:[ \t]*(?:#[^\n]*)?\n\s*|\A(?:#[^\n]*\n\s*)+)r?(?:{_TRIPLE}|{_OPEN_TRIPLE})"
)
_LINT_MARKER = re.compile(r"#!?\[(?:allow|expect)\([^\]]*\)\]|@SuppressWarnings\([^)]*\)")


def digest(path: str, text: str) -> str:
    meaning = _meaning(path, text).encode(errors="replace")
    return hashlib.blake2b(meaning, digest_size=8).hexdigest()


def _meaning(path: str, text: str) -> str:
    family, text = _family(path), text.removeprefix("\ufeff").replace("\r\n", "\n")
    if family == "python" and ('"""' in text or "'''" in text):
        text = _DOCSTRING.sub(r"\1", text)
    elif family == "slashes":
        text = _LINT_MARKER.sub("", text)
    if "import" in text or "\nuse " in text:
        text = _IMPORTS.sub(lambda run: "\n".join(sorted(run[0].split("\n"))), f"\n{text}\n")
    # Code and strings alternate, and a comment leaves None where a string would be.
    parts = _splitter(family).split("\n" + text)
    strings = [string for string in parts[1::2] if string]
    parts[1::2] = ["\0" if string else "" for string in parts[1::2]]
    code = "".join(parts)
    code = _with_indents(code) if extension(path) in _INDENTED else "".join(code.split())
    code = code.replace(",)", ")").replace(",]", "]").replace(",}", "}")
    literals = "\0".join(strings)
    if family in ("js", "python"):
        code, literals = code.replace(";", ""), literals.replace("'", '"')
    return f"{code}\0{literals}"


@functools.lru_cache(maxsize=1024)
def _family(path: str) -> str:
    spoken = language(path)
    if spoken in _SYNTAX:
        return spoken
    suffix = extension(path)
    return _FAMILIES.get(spoken) or _FAMILIES.get(suffix) or ("plain" if suffix else "hash")


@functools.cache
def _splitter(family: str) -> re.Pattern[str]:
    strings, comments = _SYNTAX[family]
    return re.compile(rf"(?=[\"'`/#\\{{<\n-])(?:({strings})|{comments})")


def _with_indents(code: str) -> str:
    """Without white space, except for how deep each statement is nested."""
    kept, depth = [], 0
    indents: list[int] = []
    for line in code.replace("\\\n", " ").splitlines():
        if not (words := "".join(line.split())):
            continue
        if not depth:
            indent = len(line) - len(line.lstrip())
            kept += [] if indents else [str(indent)]
            indents = [*(outer for outer in indents if outer < indent), indent]
            kept.append(f"\n{len(indents)}")
        depth = max(0, depth + sum(map(words.count, "([{")) - sum(map(words.count, ")]}")))
        kept.append(words)
    return "".join(kept)
