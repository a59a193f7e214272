"""The real client, the installed hook and a real panel, answered by key."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import scripted_host
from scripted_host import bash, call
from support.machine import BIN, wait_for
from support.panel import free_port, until_taken
from support.programs import require_client
from support.screens import Display, Terminal


@pytest.fixture
def port(machine):
    require_client()
    machine.config(port=(chosen := free_port()), sound=False)
    machine.install("panel-app")
    yield chosen
    assert machine.errors() == ""


def rows(machine, kind):
    ledgers = (machine.state_dir / "sessions").glob("*/")
    return [row for folder in ledgers for row in machine.session(folder.name).rows(kind)]


def answer(machine, subject, press):
    def about(kind):
        return [row for row in rows(machine, kind) if row["subject"].endswith(subject)]

    wait_for(lambda: about("ask"), 90)
    until_taken(press, lambda: about("decision"))


def test_the_desktop_panel_allows_denies_and_remembers(machine, port):
    (machine.project / "sub").mkdir()
    script = [
        bash("touch allowed"),
        bash("touch refused"),
        bash("cd sub && cargo test --lib"),
        bash("cargo test --doc"),
        bash("cargo publish"),
    ]
    with contextlib.closing(Display()) as display, ThreadPoolExecutor() as pool:
        panel = ["env", f"DISPLAY={display.variables['DISPLAY']}", str(BIN / "panel-app")]
        run = pool.submit(machine.client, script, sidecars=[panel], wait_ports=[port], timeout=200)
        wait_for(display.icon, 60)
        display.open_panel()
        answer(machine, "touch allowed", lambda: display.keys("Return"))
        answer(machine, "touch refused", lambda: display.keys(*"useninja", "Return"))
        answer(machine, "cargo test --lib", lambda: display.keys("ctrl+a"))
        answer(machine, "cargo publish", lambda: display.keys("Escape"))
        result = run.result()
    assert [made.ran for made in result.calls] == [True, False, True, True, False]
    assert [path.name for path in machine.project.glob("*ed")] == ["allowed"]
    assert "ninja" in result.calls[1].output
    assert "cargo test --doc" not in [row["subject"] for row in rows(machine, "ask")]
    saved = json.loads(machine.local_file.read_text())["permissions"]
    assert saved == {"allow": ["Bash(cargo test:*)"]}


@pytest.fixture
def side_by_side(machine, port):
    """Starts the client in one terminal and the panel in another, in one network namespace."""
    with contextlib.ExitStack() as stack:
        panel, claude = (
            stack.enter_context(contextlib.closing(Terminal(machine.variables))) for _ in range(2)
        )

        def start(script, **options):
            argv, _ = scripted_host.prepare(
                machine.project,
                script,
                home=machine.home,
                env={"CLAUDENEXT_HOME": str(machine.state_dir)},
                sidecars=[panel.server],
                interactive=True,
                timeout=300,
                **options,
            )
            claude.start(*argv)
            panel.wait_for_server()
            panel.start(BIN / "panel-app", "--terminal")
            panel.wait_for("Idle")
            claude.type("Go")
            claude.wait_for("Go")
            claude.keys("Enter")
            return panel, claude

        yield start


def test_the_first_answer_wins_beside_claude_codes_own_prompt(machine, side_by_side):
    slow = "touch yes; until test -e go; do sleep 0.1; done"
    panel, claude = side_by_side([bash("touch by-panel"), bash(slow), bash("touch no")])
    claude.wait_for("Do you want to proceed?")
    panel.wait_for("touch by-panel")
    answer(machine, "by-panel", lambda: panel.keys("Enter"))

    panel.wait_for("touch yes")
    claude.wait_for("Do you want to proceed?")
    until_taken(lambda: claude.keys("Enter"), (machine.project / "yes").exists)
    panel.wait_for("Nothing needs you")  # While the call still runs, so no Post event told it.
    (machine.project / "go").touch()

    panel.wait_for("touch no")
    claude.wait_for("Do you want to proceed?")
    answer(machine, "touch no", lambda: claude.keys("Escape"))
    panel.wait_for("Idle")
    assert [(row["decision"], row["by"]) for row in rows(machine, "decision")] == [
        ("allow", "panel"),
        ("allow", "terminal"),
        ("deny", "terminal"),
    ]
    assert sorted(path.name for path in machine.project.glob("[!.]*")) == ["by-panel", "go", "yes"]


def test_a_session_grant_a_question_and_a_plan(machine, side_by_side):
    options = [{"label": name, "description": "A colour"} for name in ("Red", "Teal")]
    question = {"question": "Which?", "header": "Pick", "options": options, "multiSelect": False}
    script = [
        call("ExitPlanMode"),
        call("AskUserQuestion", questions=[question]),
        call("AskUserQuestion", questions=[question | {"question": "And then?"}]),
        bash("cargo test --lib"),
        bash("cargo test --doc"),
        *(call("Write", file_path=f"{machine.project}/src/{n}.txt", content="x") for n in "ab"),
        "That is all.",
    ]
    panel, claude = side_by_side(script, mode="plan")
    for count, (shown, keys) in enumerate(
        [
            ("Approve the plan", ["Enter"]),
            ("Teal", ["C-u", "2", "Enter"]),
            ("And then?", ["C-u", "mauve", "Enter"]),
            ("cargo test --lib", ["C-s"]),
            ("Create a.txt", ["C-s"]),
        ],
        1,
    ):
        panel.wait_for(shown)
        until_taken(
            lambda k=keys: panel.keys(*k), lambda n=count: rows(machine, "decision")[n - 1 :]
        )
    claude.wait_for("That is all.")
    assert len(rows(machine, "ask")) == 5
    claude.wait_for("Which? → Teal")
    claude.wait_for("And then? → mauve")
    assert (machine.project / "src/b.txt").exists()
    assert not machine.local_file.exists()


def test_the_terminal_says_where_a_subagents_prompt_is_and_skip_brings_it_back(
    machine, side_by_side
):
    task = call("Agent", description="Helper", prompt="MAKE THE FILE")
    goes_on = [bash("until [ -e go ]; do sleep 0.1; done"), bash("ls"), "Started."]
    machine.rules(allow=["Bash(sleep:*)", "Bash([:*)"])
    panel, claude = side_by_side([task, *goes_on], subagents={"MAKE THE FILE": [bash("touch x")]})
    wait_for(lambda: rows(machine, "ask"), 90)
    panel.wait_for("general-purpose subagent")
    (machine.project / "go").touch()
    claude.wait_for("A subagent's prompt waits in the ClaudeNext panel")
    claude.wait_for("its prompt waits in the ClaudeNext panel")
    assert "Do you want to proceed?" not in claude.text()
    answer(machine, "touch x", lambda: panel.keys("C-k"))
    claude.wait_for("Do you want to proceed?")
    panel.wait_for("Needs permission in its terminal")
