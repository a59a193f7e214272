"""Which edits change what code means."""

import pytest

from done_gate._changes.digest import digest
from done_gate._paths import role

SAME = [
    ("a.py", "x = 1\n", "x = 1  # noqa\n\n"),
    ("a.py", "x = 1\n", "\ufeffx = 1\r\n"),
    ("a.py", "f(a, b)", "f(\n    a,\n    b,\n)"),
    ("a.py", "x = 'a'", 'x = "a"'),
    (
        "a.py",
        'def f():\n    """Old."""\n    go()',
        'def f():\n    """New\n\n    text."""\n    go()',
    ),
    ("a.py", "def f():\n    go()", 'def f():\n    """New."""\n    go()'),
    ("a.py", 'def f():\n    """Old and', 'def f():\n    """New and'),
    ("a.py", "if a:\n  b()", "if a:\n    b()"),
    ("a.py", "import os\nimport re\n\nx = 1", "import re\nimport os\n\nx = 1"),
    ("a.go", "x := f() //nolint", "// Why.\nx := f()"),
    ("a.go", " * Old words.\n */\nfunc f()", " * New words.\n */\nfunc f()"),
    (
        "a.rs",
        "fn f<'a>(x: &'a u8) {}",
        "/// It's new.\n#[allow(dead_code)]\nfn f<'a>(x: &'a u8) {}",
    ),
    ("a.ts", "const a = 'b'", '/** Why. */\nconst a = "b";'),
    ("a.tsx", "<p>a</p>", "{/* Why. */}<p>a</p>"),
    ("a.sh", "ls # old", "# new\nls"),
]
DIFFERENT = [
    ("a.py", "x = 1", "x = 2"),
    ("a.py", "if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    ("a.py", "        c()", "    c()"),
    ("a.py", 'x = "a b"', 'x = "ab"'),
    ("a.py", 'x = "a # b"', 'x = "a # c"'),
    ("a.py", 'x = """a"""', 'x = """b"""'),
    ("a.py", '"""\n    return 1', '"""\n    return 2'),
    ("a.py", "x = a // 2", "x = a // 3"),
    ("a.py", "go()", "# go()"),
    ("a.py", "import os\nimport re\n", "import os\nimport sys\n"),
    ("a.go", 'u := "http://a"', 'u := "http://b"'),
    ("a.go", "//go:build linux", "//go:build darwin"),
    ("a.go", "*p = 1", "*p = 2"),
    ("a.rs", "#[test]\nfn a() {}", "fn a() {}"),
    ("a.ts", "const r = /https?:\\/\\//; a()", "const r = /https?:\\/\\//; b()"),
    ("a.sh", "echo ${#a} b", "echo ${#a} c"),
    ("a.yaml", "a:\n  b: 1\n  c: 1", "a:\n  b: 1\nc: 1"),
]


@pytest.mark.parametrize(("path", "old", "new"), SAME)
def test_a_cosmetic_edit_keeps_the_digest(path, old, new):
    assert digest(path, old) == digest(path, new)


@pytest.mark.parametrize(("path", "old", "new"), DIFFERENT)
def test_a_real_edit_changes_it(path, old, new):
    assert digest(path, old) != digest(path, new)


@pytest.mark.parametrize(
    ("expected", "paths"),
    [
        ("inert", "/p/README.md /p/LICENSE /p/.gitignore /p/.claude/settings.json /p/a.log"),
        ("source", "/p/a.go /p/docs/conf.py /p/.claude/worktrees/w/a.ts"),
        ("data", "/p/requirements.txt /p/CMakeLists.txt /p/package.json /p/Makefile"),
        ("tooling", "/p/.github/workflows/ci.yml /p/Dockerfile /p/.goreleaser.yaml"),
    ],
)
def test_roles(expected, paths):
    assert {role(path) for path in paths.split()} == {expected}
