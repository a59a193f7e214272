"""What `shell.parse` reports."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hook_core.shell import parse


def argvs(line):
    return [command.argv for command in parse(line).walk() if command.words]


@pytest.mark.parametrize(
    "line",
    [
        "ls\n\\\ntouch x",
        "ls\n\\touch x",
        "echo a\\\n#b; touch x",
        "to\\\nuch x",
        "cat <<E\n`touch x`\nE",
        "cat <<E\n  $(touch x)\nE",
        "echo ${a:-`touch x`}",
        "echo `echo \\`touch x\\``",
        "touch >/dev/null x",
        "time touch x",
        "coproc touch x",
        "coproc N { touch x; }",
        "cat <<A <<B\na\nA\nb\nB\ntouch x",
        "cat <<E; touch x\nbody\nE",
        "cat <<E\nE\\\n\ntouch x",
        "echo \"${a:-'$(touch x)'}\"",
        "echo ${a:-<(touch x)}",
        "echo $(cat <<E\nE); touch x",
        "echo $\\\n(touch x)",
        "echo $((touch x) )",
        "echo ${ touch x; }",
        "echo $[ $(touch x) ]",
        "env 2A=1 A{=1 touch x",
        "touch x\necho 'never closed",
        "echo 'touch x' > >(bash)",
        "echo 'touch x' | tee >(sudo sh) >/dev/null",
        "cat <<E > >(sh)\ntouch x\nE",
        "tee >(bash) <<<'touch x'",
        "{ echo 'touch x'; echo ls; } > >(bash)",
        "for c in 'touch x' ls; do echo \"$c\" | bash; done",
        "echo 'touch x' | echo $(bash)",
    ],
)
def test_no_command_hides(line):
    assert ["touch", "x"] in argvs(line)


@pytest.mark.parametrize(
    "line",
    [
        "cat <<E\nmore\\\nE\ntouch x",
        "cat <<'E'\n$(touch x)\nE",
        "cat <<\\E\n`touch x`\nE",
        "echo a # ; touch x",
        "echo '$(touch x)' \"\\$(touch x)\"",
        "bash -n -c 'touch x'",
        "command -v touch x",
        "sudo -l touch x",
        "echo 'touch x' > >(cat)",
        "echo 'touch x' <(bash)",
    ],
)
def test_text_is_no_command(line):
    assert ["touch", "x"] not in argvs(line)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('a \'b c\' "d\\"e" f\\ g', ["a", "b c", 'd"e', "f g"]),
        ("a $'\\x41\\101\\n\\u00e9'", ["a", "AA\né"]),
        (
            "a x{1..3} {b,'c d'} '{e,f}' {} {g}",
            ["a", "x1", "x2", "x3", "b", "c d", "{e,f}", "{}", "{g}"],
        ),
        ("a \"$(cat <<'E'\nit's )\n\nE\n)\" ''", ["a", "it's )", ""]),
        ("A=1 >out a B=2 2>&1", ["a", "B=2"]),
        ("é 日本 done }", ["é", "日本", "done", "}"]),
    ],
)
def test_words(line, words):
    assert argvs(line) == [words]
    assert all(word.known for word in parse(line).commands[0].words)


@pytest.mark.parametrize(
    "line",
    ["a &&", "| a", "a 'b", 'a "b', "a `b", "a $(b", "if a; then", "a; ; b", "a )", "a >", "(a) b",
     "case a in", "[[ a", "ls *(e:x:)", "cat =(a)", "a\0b", "{ a }",
     "{ }", "if a; then fi", "a; do b; done", "while a; b; done", "f() a",
     "a ${b:-*(e:x:)}", "a $~b"],
)  # fmt: skip
def test_syntax_errors_are_reported(line):
    assert parse(line).problem


def test_operators_and_spans():
    line = "a && b | c || d; e &\nf"
    commands = parse(line).commands
    assert [(c.before, line[slice(*c.span)], c.after) for c in commands] == [
        ("", "a", "&&"),
        ("&&", "b", "|"),
        ("|", "c", "||"),
        ("||", "d", ";"),
        (";", "e", "&"),
        ("&", "f", ""),
    ]


def test_a_group_passes_on_its_pipe_and_redirects():
    first = parse("(a; b) 2>log | c").commands[0]
    assert first.piped
    assert [(r.descriptors, r.target.text) for r in first.redirects] == [((2,), "log")]
    assert first.own_redirects == ()


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("cd a && z", [("a", True)]),
        ("cd a; z", [("a", False)]),
        ("(cd a); z", []),
        ("x || cd a && z", [("a", False)]),
        ("cd a && x || z", [("a", False)]),
        ("! cd a && z", [("a", False)]),
        ("if x; then cd a && y; fi && z", [("a", False)]),
        ("builtin cd a && z", [("a", False)]),
        ("cd - && z", [(None, True)]),
        ("env -C a z", [("a", True)]),
    ],
)
def test_changes_of_folder(line, moves):
    [z] = [command for command in parse(line).walk() if command.name == "z"]
    assert [(move.target and move.target.text, move.certain) for move in z.moves] == moves


@pytest.mark.parametrize(
    ("line", "readings"),
    [
        ("for f in a b; do z $f; done", [(["a"], False), (["b"], False)]),
        ("v='a b'; z $v \"$v\"", [(["a", "b", "a b"], False), (["a b", "a b"], False)]),
        ("x && v=a; z $v", [(["$v"], False), (["a"], True)]),
        ("v=a; read v; z $v", [(["$v"], False), (["a"], True)]),
        ("(v=a); z $v", [(["$v"], False), (["a"], True)]),
        ("v=a & z $v", [(["$v"], False), (["a"], True)]),
        ("v=a z $v", [(["$v"], False), (["a"], True)]),
    ],
)
def test_variables_that_the_line_sets(line, readings):
    assert [(c.argv[1:], c.guessed) for c in parse(line).commands if c.name == "z"] == readings


@pytest.mark.parametrize(
    ("line", "in_zsh"),
    [
        ('for f in .env.example; do z "$f:r"; done', [[".env"]]),
        ("f=a/b/C.tar.gz; z $f:h $f:t:r $f:e $f:h:h:u", [["a/b", "C.tar", "gz", "A"]]),
        ("f=a; z $f:s/a/b/", [None]),
        ("for f in *.py; do z $f:r; done", [None]),
        ("f='a b'; z $f", [["a b"]]),
        ('f=a; z "$^f"', [None]),
        ("z key<1-9>.pem", [["key[0-9]*.pem"]]),
        ("z {-../}env", [None]),
        ("z $'.en\\v' $'\\.env'", [None]),
        ("z a >! b", [["a"]]),
        ("{z a}", [["a"]]),
        ('f=a; z $f:8080 $f:/app "${f}:r" {1..3} HEAD@{1}..HEAD@{0}', []),
        ("z $unset:r", []),
        ("c='z a'; $c", []),
    ],
)
def test_zsh_s_reading_is_added_where_it_differs(line, in_zsh):
    """None stands for arguments that cannot be known."""
    added = [command for command in parse(line).commands if command.zsh_only]
    assert [c.argv[1:] if all(w.known for w in c.words) else None for c in added] == in_zsh


def test_text_from_several_commands_is_not_known_whole():
    line = """for c in 'cat <<E' 'touch x' E; do echo "$c" | bash; done"""
    assert parse(line).commands[-1].caveat


def test_wrappers_are_listed_outermost_first():
    *_, last = parse("sudo -u x uv run --with y python -m pytest -q").walk()
    assert (last.via, last.argv) == (("sudo", "uv run", "python -m"), ["pytest", "-q"])


SCRAPS = [
    *"'\"`\\\n ;&|(){}[]<>$#=*,~a1-",
    "$(",
    "${",
    "<<",
    "if ",
    "case ",
    " in ",
    "for ",
    "env ",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join))
def test_parse_never_raises(line):
    for command in parse(line).walk():
        assert 0 <= command.span[0] <= command.span[1] <= len(line)
