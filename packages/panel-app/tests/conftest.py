import contextlib

import pytest

from support import ntfy as ntfy_support
from support.panel import Faceless, Hooks, free_port
from support.programs import require_ntfy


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


@pytest.fixture
def start_ntfy(tmp_path):
    """Starts a real server on loopback, with any further keys of its configuration."""
    program = require_ntfy()
    with contextlib.ExitStack() as stack:

        def start(**options):
            chosen = free_port()
            server = ntfy_support.Server(program, tmp_path / f"ntfy{chosen}", chosen, **options)
            stack.callback(server.kill)
            server.start()
            return server

        yield start


@pytest.fixture
def ntfy(start_ntfy):
    return start_ntfy()
