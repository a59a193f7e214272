"""What is kept out of the ledger: credentials, and the bodies of heredocs."""

import pytest

from hook_core._secrets import SHAPES
from hook_core.masking import mask, without_heredocs
from hook_core.shell import parse

SECRET = "hunter2x0123456789abc"


@pytest.mark.parametrize("example", [example for shape in SHAPES for example in shape.examples])
def test_each_shape_is_masked(example):

    masked = mask(example.replace("@@", SECRET))
    assert "[masked]" in masked
    assert "hunter2x" not in masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("docker login -p swordfish -u me host", "docker login -p [masked] -u me host"),
        ("SECRET_KEY_BASE=swordfish rails s", "SECRET_KEY_BASE=[masked] rails s"),
        ("aws configure set api_key a/b+c", "aws configure set api_key [masked]"),
        ("git push https://swordfish@host/a main", "git push https://[masked]@host/a main"),
        ('{"user": "me", "password": "a b c"}', '{"user": "me", "password": [masked]}'),
        ("curl -H 'Cookie: a=1; sid=abc' host", "curl -H 'Cookie: a=[masked]' host"),
        ("curl -b sid=abc host; ls", "curl -b sid=[masked] host; ls"),
        ("STRIPE_KEY=Zq4vLm8xTr make", "STRIPE_KEY=[masked] make"),
        ('gh secret set A -b"swordfish"', "gh secret set A -b[masked]"),
        ("echo swordfish | sudo -S ls", "echo [masked] | sudo -S ls"),
    ],
)  # fmt: skip
def test_only_the_secret_goes_even_when_it_is_a_plain_word(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "docker run -p 8080:80 app",
        'docker login -u me -p "$PASSWORD"',
        "echo $TOKEN | docker login --password-stdin",
        "TOKEN_FILE=/run/token SECRET_NAME=database make",
        "USE_TOKEN=true make",
        "aws configure set region eu-west-1",
        "git clone https://someone.else@bitbucket.org/a/b",
        "npm view https://host/@scope/name",
        "cargo test login -- --nocapture && mkdir -p build",
        '{"max_tokens": 4096, "token_type": "bearer"}',
        "OLD_PWD=/home/me",
        'curl -b cookies.txt -H "Cookie: id=$ID" host',
        "CACHE_KEY=linux-node-20 SORT_KEY=createdAt make",
        "aws ssm put-parameter --name region --value eu-west-1 --type String",
    ],
)
def test_what_only_looks_like_one_stays(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("cat > a <<'E'\nprivate\nE\nmake", "cat > a <<'E'\nE\nmake"),
        ("cat <<A <<-B\na\nA\n\tb\n\tB\nls", "cat <<A <<-B\nA\n\tB\nls"),
        ("cat <<'two words'\nprivate\ntwo words", "cat <<'two words'\ntwo words"),
        ("cat <<E\n  E\nprivate\nE", "cat <<E\nE"),
        ("x -m \"$(cat <<'E'\nprivate\nE\n)\"; ls", "x -m \"$(cat <<'E'\nE\n)\"; ls"),
        ("sh -c 'cat > a <<E\nprivate\nE'; ls", "sh -c 'cat > a <<E\nE'; ls"),
        ("cat <<E\nprivate, and never closed", "cat <<E\n"),
        ("cat <<E\nprivate $USER $(rm a) text\nE", "cat <<E\n$(rm a)\nE"),
    ],
)
def test_bodies_are_left_out(line, kept):
    assert without_heredocs(line) == kept
    assert [c.name for c in parse(kept).walk()] == [c.name for c in parse(line).walk()]


@pytest.mark.parametrize(
    "start", ["echo $((1 << 3))", "echo 'a <<E'", 'grep "<<EOF" a', "ls # <<E", "((x <<= 2))"]
)
def test_what_is_no_heredoc_loses_no_line(start):
    line = f"{start}\nsed -i s/a/b/ cart.py"
    assert without_heredocs(line) == line


def test_a_command_after_a_huge_body_is_kept():
    line = "cat > a <<'E'\n" + "text\n" * 100_000 + "E\nrm x"
    assert without_heredocs(line) == "cat > a <<'E'\nE\nrm x"
