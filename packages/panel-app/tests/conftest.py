import contextlib

import pytest

from support.panel import Faceless, Hooks, free_port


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
def hooks(machine, port):
    machine.install("panel-app")
    with contextlib.closing(Hooks(machine)) as started:
        yield started
