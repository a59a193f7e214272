"""The page of settings."""

import json

import pytest

from panel_app._model.panel import Panel
from panel_app._scope import toggled
from panel_app._wire.messages import Request
from support.machine import write_json


@pytest.fixture
def page(machine):
    """A panel with a card from the project, and its settings open."""
    panel = Panel(machine.env)
    panel.admit(Request("Bash", {"command": "make"}, cwd=str(machine.project / "src")))
    panel.toggle_settings()
    return panel


def switches(panel, heading):
    [group] = [group for group in panel.view().settings if heading in group.heading]
    return {switch.label: switch for switch in group.switches}


def user_file(machine):
    return json.loads((machine.state_dir / "config.json").read_text())


def test_a_switch_applies_at_once_and_keys_added_by_hand_survive(machine, page):
    machine.config(gate={"mode": "warn"})
    page.flip(switches(page, "General")["Hide icon when idle"])
    assert page.surroundings.config.hide_when_idle
    assert user_file(machine) == {"gate": {"mode": "warn"}, "hideWhenIdle": True}


def test_a_broken_file_is_named_and_left_alone(machine, page):
    write_json(file := machine.state_dir / "config.json", "{broken")
    page.refresh()
    assert "config.json: it is not valid JSON" in page.view().notice.text
    page.flip(switches(page, "General")["Sound"])
    assert page.view().notice.text.startswith("Not saved.")
    assert file.read_text() == "{broken"


def test_a_folder_that_cannot_be_read_costs_no_card(machine, panel):
    machine.config(hideWhenIdle=True)
    panel.ask(cwd="/" + "a" * 5000)
    panel.panel.toggle_settings()
    assert panel.panel.surroundings.config.hide_when_idle
    assert panel.status()["pending"] == 1


def test_every_kind_of_prompt_gets_a_card_until_it_is_switched_off_for_all_projects(machine, page):
    assert all(switch.on for switch in switches(page, "all projects").values())
    page.flip(switches(page, "all projects")["Plans"])
    assert "ExitPlanMode" not in user_file(machine)["intercept"]
    assert not switches(page, "all projects")["Plans"].on
    assert not (machine.project / ".claude/claudenext.json").exists()


def test_a_project_can_have_its_own_choice_and_give_it_up(machine, page):
    machine.config(intercept=["Bash", "Read"])
    write_json(file := machine.project / ".claude/claudenext.json", {"gate": {"mode": "warn"}})
    page.refresh()
    for label in ("Its own choice", "Shell", "Plans"):
        page.flip(switches(page, "in project")[label])
    assert json.loads(file.read_text())["intercept"] == ["Read", "ExitPlanMode"]
    assert switches(page, "all projects")["Shell"].on
    page.flip(switches(page, "in project")["Its own choice"])
    assert json.loads(file.read_text()) == {"gate": {"mode": "warn"}}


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
