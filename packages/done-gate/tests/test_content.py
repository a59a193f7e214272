"""Which edits change what code means."""

import pytest

from done_gate._changes.digest import digest, passage_digest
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
    ("a.go", "x := f() //nolint", "// Why.\nx := f()"),
    ("a.go", "f(a, b)", "f(\n\ta,\n\tb,\n)"),
    (
        "a.rs",
        "fn f<'a>(x: &'a u8) {}",
        "/// It's new.\n#[allow(dead_code)]\nfn f<'a>(x: &'a u8) {}",
    ),
    ("a.ts", "const a = 'b'", '/** Why. */\nconst a = "b"'),
    ("a.tsx", "<p>a</p>", "{/* Why. */}<p>a</p>"),
    ("a.sh", "ls # old", "# new\nls"),
]
DIFFERENT = [
    ("a.py", "x = 1", "x = 2"),
    ("a.py", "x = (1,)", "x = (1)"),
    ("a.py", "x[1,]", "x[1]"),
    ("a.py", "import os\nimport re\n", "import re\nimport os\n"),
    ("a.py", 'def f():\n    """>>> f()\n    1"""', 'def f():\n    """>>> f()\n    2"""'),
    ("a.py", "x = 'a\"b'", 'x = "a\'b"'),
    ("a.js", "t = price\n  * qty;", "t = price\n  * 0;"),
    ("a.js", "return x", "return\nx"),
    ("a.js", "a - -b", "a--b"),
    ("a.js", "a = [,]", "a = []"),
    ("a.js", "t = `\n// a\n`", "t = `\n// b\n`"),
    ("a.jsx", "<a>http://a</a>", "<a>http://b</a>"),
    ("a.test.ts", "// @vitest-environment node", "// @vitest-environment jsdom"),
    ("a.rs", "let x = (1,);", "let x = (1);"),
    ("a.rs", "/// ```\n/// f(1)\n/// ```", "/// ```\n/// f(2)\n/// ```"),
    ("a.rs", 'let s = "\n// a\n";', 'let s = "\n// b\n";'),
    ("a_test.go", "// Output: 1", "// Output: 2"),
    ("a.c", "#define f(x) x", "#define f (x) x"),
    ("a.css", "a .b {}", "a.b {}"),
    ("a.sh", "rm -rf ./ build", "rm -rf ./build"),
    ("a.sh", "cat <<E\n# a\nE", "cat <<E\n# b\nE"),
    ("a.yaml", "run: |\n  # a\n", "run: |\n  # b\n"),
    ("Makefile", "a:\n\tls", "a:\n    ls"),
    ("a.json", '{"a": 1}', '{"a": 1,}'),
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
    ("old", "new", "is_neutral"),
    [
        (" * Old words.\n */\nf()", " * New words.\n */\nf()", True),
        (" * Adds up all the prices.", " * Adds up all the items.", True),
        (" * @param a", " * @param b", True),
        ("  * qty", "  * 0", False),
        ("  * qty as number", "  * rate as number", False),
    ],
)
def test_a_passage_may_start_inside_a_comment(old, new, is_neutral):
    assert (passage_digest("a.ts", old) == passage_digest("a.ts", new)) is is_neutral


@pytest.mark.parametrize(
    ("expected", "paths"),
    [
        ("inert", "/p/README.md /p/LICENSE /p/.gitignore /p/.claude/settings.json /p/a.log"),
        ("source", "/p/a.go /p/docs/conf.py /p/.claude/worktrees/w/a.ts"),
        ("data", "/p/requirements.txt /p/CMakeLists.txt /p/package.json /p/Makefile"),
        ("data", "/p/tests/expected.txt /p/testdata/a.md /p/.eslintrc.json /p/.env.test"),
        ("tooling", "/p/.github/workflows/ci.yml /p/Dockerfile /p/.goreleaser.yaml"),
    ],
)
def test_roles(expected, paths):
    assert {role(path) for path in paths.split()} == {expected}
