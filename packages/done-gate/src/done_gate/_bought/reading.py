"""A file's outline, by its language."""

import re
from pathlib import PurePosixPath

from done_gate._bought import go, javascript, python, rust
from done_gate._bought.model import Outline, vocabulary
from done_gate._bought.settings import settings_in
from done_gate._bought.tokens import code_words
from done_gate._paths import is_code, language

_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "spec", "e2e"})
_JAVASCRIPT_TEST = re.compile(r"(?:[._-](?:test|spec)|^test(?:-.*)?)\.\w+$")
_CALLS_A_TEST = re.compile(r"""^[ \t]*[xf]?(?:it|test|describe)[.\w]*\(['"`]""", re.MULTILINE)


def outline_of(path: str, text: str) -> Outline:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    try:
        code = _code(PurePosixPath(path), text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Outline(state="unreadable")
    return settings_in(path, text)._replace(functions=code.functions, words=code.words)


def _code(path: PurePosixPath, text: str) -> Outline:
    spoken = language(path.name)
    among_tests = not _TEST_FOLDERS.isdisjoint(path.parts[-4:-1])
    if spoken == "rust":
        return rust.outline(text, is_test_file=among_tests or path.stem == "tests")
    if spoken == "go" and path.name.endswith("_test.go"):
        return Outline(go.functions(text))
    if spoken == "python" and (python.holds_tests(path, text) or path.parent.name in _TEST_FOLDERS):
        return Outline(python.functions(path, text))
    if spoken == "js":
        is_collected = among_tests or bool(_JAVASCRIPT_TEST.search(path.name))
        if _CALLS_A_TEST.search(text) or _JAVASCRIPT_TEST.search(path.name):
            return Outline(javascript.functions(text, is_collected))
    if is_code(path.name):
        return Outline(words=vocabulary(code_words(text, spoken)))
    return Outline()
