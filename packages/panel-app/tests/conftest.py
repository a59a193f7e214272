import contextlib

import pytest

from support.machine import Machine, write_json
from support.panel import Faceless, Hooks, free_port


@pytest.fixture(scope="session")
def installed_settings(tmp_path_factory):
    """What `panel-app install` writes. Its entries name no home, so one install serves all."""
    with contextlib.closing(Machine(tmp_path_factory.mktemp("installed"))) as machine:
        machine.install("panel-app")
        return machine.settings_file.read_text()


@pytest.fixture
def port(machine):
    chosen = free_port()
    machine.config(port=chosen, sound=False)
    return chosen


@pytest.fixture
def panel(machine, port):
    with contextlib.closing(Faceless(machine.env)) as faceless:
        yield faceless


@pytest.fixture
def hooks(machine, port, installed_settings):
    write_json(machine.settings_file, installed_settings)
    with contextlib.closing(Hooks(machine)) as started:
        yield started
