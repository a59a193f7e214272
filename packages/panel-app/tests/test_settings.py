"""The switches, the scope row, and what the panel reads from the ledgers."""

import json

import pytest

from panel_app._scope import toggled
from panel_app._start import watching
from support.machine import wait_for, write_json


def test_a_switch_applies_at_once_and_keys_added_by_hand_survive(machine, panel):
    machine.config(mine=[1])
    panel.panel.set_switch("hideWhenIdle", True)
    assert panel.panel.surroundings.config.hide_when_idle
    stored = json.loads((machine.state_dir / "config.json").read_text())
    assert stored == {"mine": [1], "hideWhenIdle": True}


def test_a_broken_file_is_named_and_left_alone(machine, panel):
    write_json(file := machine.state_dir / "config.json", "{broken")
    panel.panel.set_switch("sound", False)
    assert "config.json: it is not valid JSON" in panel.panel.problem
    assert file.read_text() == "{broken"
    machine.config(sound=False)
    panel.panel.refresh()
    assert panel.panel.problem == ""


def test_a_folder_that_cannot_be_read_costs_no_card(machine, panel):
    machine.config(hideWhenIdle=True)
    panel.ask(cwd="/" + "a" * 5000)
    panel.panel.refresh()
    assert panel.panel.surroundings.config.hide_when_idle


def test_the_scope_row_edits_the_project_of_the_card_in_focus(machine, panel):
    file = machine.project / ".claude/claudenext.json"
    write_json(file, {"intercept": ["Bash", "Read"], "gate": {"mode": "warn"}})
    panel.ask(cwd=str(machine.project / "src"))
    panel.panel.refresh()
    scope = panel.panel.surroundings.scope
    assert (scope.name, scope.chosen) == ("project", ("Shell",))
    panel.panel.toggle_scope(scope, "Shell")
    panel.panel.toggle_scope(scope, "Plans")
    assert json.loads(file.read_text()) == {
        "intercept": ["Read", "ExitPlanMode"],
        "gate": {"mode": "warn"},
    }
    assert panel.panel.surroundings.scope.chosen == ("Plans",)


@pytest.mark.parametrize(
    ("before", "choice", "after"),
    [
        (["Edit", "Read"], "Edits", ["Read"]),
        (["mcp__db__*"], "MCP", ["mcp__db__*", "mcp__*"]),
        (["mcp__db__*", "mcp__*"], "MCP", ["mcp__db__*"]),
        (["W*"], "Web", ["Write"]),
    ],
)
def test_a_switch_leaves_the_rest_of_the_scope(before, choice, after):
    assert toggled(before, choice) == after


def test_a_session_is_followed_through_its_turn(machine, panel, hooks):
    def shows(state):
        return wait_for(lambda: [s for s in watched.surroundings.sessions if s.state == state])[0]

    with watching(panel.panel) as watched:
        machine.fire("SessionStart")
        machine.fire("UserPromptSubmit", prompt="go")
        assert shows("working").name == "project"
        machine.fire("PermissionRequest", tool_name="Read", tool_input={"file_path": "/etc/x"})
        assert shows("waiting in the terminal").detail == "Read  /etc/x"
        assert len(watched.surroundings.in_terminal) == 1
        machine.session().append("pr", url="u", number=7, verdict="changes-requested")
        machine.fire("Stop")
        assert shows("finished").pulls == (("#7 changes requested", "bad"),)
        assert not watched.surroundings.in_terminal
