import json

import pytest

from hook_core._doctor.settings import diagnose
from hook_core.config import Config, load_config, set_config
from support.machine import write_json


def test_a_projects_list_replaces_the_users_also_from_a_subfolder(machine):
    machine.config(intercept=["Bash"], timeout=900, port=5000)
    write_json(machine.project / ".claude/claudenext.json", {"intercept": ["Edit"], "port": 1})
    config = load_config(machine.env, machine.project / "sub")
    assert (config.intercept, config.timeout, config.port) == (("Edit",), 290, 5000)


def test_a_wrong_value_is_named_and_its_default_stands(machine):
    machine.config(port="80", sound=False)
    config = load_config(machine.env)
    assert (config.port, config.sound) == (Config().port, False)
    assert config.problems == (
        f'{machine.state_dir}/config.json: "port" must be a number from 1 to 65535',
    )


def test_keys_added_by_hand_survive(machine):
    machine.config(mine=1)
    set_config(machine.env, "sound", False)
    assert json.loads((machine.state_dir / "config.json").read_text()) == {
        "mine": 1,
        "sound": False,
    }


def test_a_project_that_cannot_be_looked_at_gives_the_defaults(machine):
    assert load_config(machine.env, machine.home / ("x" * 5000)).port == 4471


@pytest.mark.parametrize("content", ['{"keepExcerpts": false,}', '{"keepExcerpts": "false"}'])
def test_a_slip_in_the_file_keeps_no_words(machine, content):
    assert load_config(machine.env).keep_excerpts
    write_json(machine.state_dir / "config.json", content)
    assert not load_config(machine.env).keep_excerpts


def test_doctor_names_a_key_that_stands_twice(machine):
    write_json(machine.state_dir / "config.json", '{"notify": {"desk": false}, "notify": {}}')
    [found] = [each for each in diagnose(machine.env) if each.subject == "config"]
    assert '"notify" stands twice' in found.detail
