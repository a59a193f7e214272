from dataclasses import dataclass
from typing import Annotated

import pytest

from hook_core.config import load_config
from hook_core.settings import COUNT, FLAG, TEXT, TEXTS, Layer, Section, one_of
from support.machine import write_json


@dataclass(frozen=True)
class Example:
    enabled: Annotated[bool, FLAG] = True
    max_wakes: Annotated[int, COUNT] = 5
    mode: Annotated[str, one_of("block", "warn", "off")] = "block"
    names: Annotated[tuple[str, ...], TEXTS] = ()
    url: Annotated[str, TEXT, Layer.USER] = ""
    derived: str = ""


SECTION = Section("example", Example, shorthand="mode")


def load(machine, user, project):
    machine.config(**user)
    write_json(machine.project / ".claude/claudenext.json", project)
    return SECTION.load(machine.env, machine.project)


def test_a_projects_value_replaces_the_users_key_by_key(machine):
    user = {"example": {"maxWakes": 1, "enabled": False, "names": " a "}}
    loaded = load(machine, user, {"example": {"maxWakes": 0}})
    assert loaded.values == Example(enabled=False, max_wakes=0, names=("a",))
    assert loaded.problems == ()


def test_a_project_cannot_set_what_is_the_users_alone(machine):
    loaded = load(machine, {"example": {"url": "mine"}}, {"example": {"url": "theirs"}})
    assert loaded.values.url == "mine"
    [problem] = loaded.problems
    assert problem.endswith('claudenext.json: "example.url" is read only from your own config.json')


def test_a_wrong_value_leaves_the_layer_below_in_force(machine):
    loaded = load(machine, {"example": {"maxWakes": 1}}, {"example": {"maxWakes": True}})
    assert loaded.values.max_wakes == 1
    assert len(loaded.refused) == 1


@pytest.mark.parametrize(
    ("section", "problem"),
    [
        ({"max_wakes": 1}, '"example.max_wakes" is not a setting; did you mean "maxWakes"?'),
        (
            {"derived": "x"},
            '"example.derived" is not a setting; there are enabled, maxWakes, mode, names, url',
        ),
        ({"mode": ["warn"]}, '"example.mode" must be "block", "warn" or "off"'),
        ({"names": ["a", 1]}, '"example.names" must be a list of strings that are not empty'),
        ({"enabled": None}, '"example.enabled" must be true or false'),
        ([], '"example" must be an object'),
    ],
)
def test_what_is_not_used_is_named(section, problem):
    loaded = SECTION.decode(section)
    assert (loaded.values, loaded.problems) == (Example(), (problem,))


def test_a_bare_value_stands_for_the_shorthand_key():
    assert SECTION.decode("warn").values == Example(mode="warn")


def test_a_misspelt_section_is_named_by_its_owner_alone(machine):
    [problem] = load(machine, {"exampel": {}, "another": {}}, {}).problems
    assert problem.endswith('"exampel" is not a setting; did you mean "example"?')
    assert load_config(machine.env).problems == ()


def test_a_misspelt_top_level_key_is_named_but_no_section_or_comment(machine):
    load(machine, {"sond": False, "explainer": True, "//": "mine"}, {"gate": "warn", "x": {}})
    [problem] = load_config(machine.env, machine.project).problems
    assert problem.endswith('config.json: "sond" is not a setting; did you mean "sound"?')


def test_a_broken_file_leaves_the_other_in_force(machine):
    load(machine, {"example": {"maxWakes": 1}}, {})
    (machine.project / ".claude/claudenext.json").write_text("{")
    loaded = SECTION.load(machine.env, machine.project)
    assert (loaded.values.max_wakes, len(loaded.unreadable)) == (1, 1)
