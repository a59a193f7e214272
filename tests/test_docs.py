"""The manual's examples run, and its links lead somewhere.

On one page, in order and in one folder: a `json` block with a `title` is written to that path,
and each `$` line of a `console` block is run and must print what follows it. `...` is any text.
"""

import json
import re
from pathlib import Path

import pytest

from hook_core.permissions import ToolCall, judge
from scripted_host import bash
from support.machine import write_json

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("packages/*/README.md")])]
BLOCK = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^\$ ((?:[^\n]*\\\n)*[^\n]*)\n(.*?)(?=^\$ |\Z)", re.MULTILINE | re.DOTALL)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def pattern(shown):
    lines = (
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in tidy(shown).splitlines()
    )
    return "".join(lines)


def tidy(output):
    return "".join(f"{line.rstrip()}\n" for line in output.strip("\n").splitlines())


@each([page for page in PAGES if re.search("^```(console|json)", page.read_text(), re.MULTILINE)])
def test_the_examples_print_what_the_page_says(machine, page):
    machine.project = machine.project.rename(machine.home / "app")
    machine.trust(machine.project)
    del machine.variables["CLAUDE_PROJECT_DIR"]
    for language, info, body in BLOCK.findall(page.read_text()):
        if language == "json":
            json.loads(body)
            for path in re.findall(r'title="(.+)"', info):
                write_json(machine.project / path.replace("~", str(machine.home)), body)
        for command, shown in EXAMPLE.findall(body) if language == "console" else ():
            printed = machine.run("bash", "-c", f"exec 2>&1; {command}").stdout
            printed = tidy(printed.replace(str(machine.home), "~"))
            assert re.fullmatch(pattern(shown), printed), f"$ {command}\n{printed}"


@each(PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for link in re.findall(r'(?:\]\(|src(?:set)?=")(?!https?:)([^)"]+)', prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme
    ] == []


def differences():
    """The rows of the tables that compare us with Claude Code, by their rule."""
    row = r"^\| `(Bash\(.+\))` \| `(.+)` \| (not matched|asks) \| (denied|asks|allowed) \|$"
    found = {}
    for rule, line, theirs, ours in re.findall(row, (ROOT / "docs/rules.md").read_text(), re.M):
        found.setdefault(("allow" if theirs == "asks" else "deny", rule), {})[line] = ours
    assert found
    return [(*key, lines) for key, lines in found.items()]


@pytest.mark.parametrize(("kind", "rule", "lines"), differences())
def test_the_differences_from_the_client_are_real(machine, client, kind, rule, lines):
    machine.rules(**{kind: [rule]})
    calls = client([*map(bash, lines), "Done."], on_ask="deny").calls
    assert [call.decision for call in calls] == ["ask"] * len(lines)
    words = {"deny": "denied", "ask": "asks", "allow": "allowed"}
    for line, ours in lines.items():
        call = ToolCall("Bash", {"command": line}, machine.project)
        assert words[judge(call, machine.env).outcome] == ours, line
