"""Which markers a test gets, from the fixtures that it uses and the calls that it makes."""

import functools
import inspect
import re

_MARKER_OF_FIXTURE = {
    "client": "client",
    "display": "window",
    "terminal": "window",
    "strangers": "install",
    "github": "github",
    "hooks": "process",
    "printed": "process",
}
_COSTLY = {"slow", *_MARKER_OF_FIXTURE.values()}
# As in `machine.run("claudenext", "status")` or `machine.fire("Stop")`.
_STARTS_A_PROCESS = re.compile(r"\bmachine\.(?:run|fire|decision|hook_argv)\(")


def markers_for(item):
    """The markers to add. A test that needs nothing costly is `quick`."""
    found = {_MARKER_OF_FIXTURE[name] for name in item.fixturenames if name in _MARKER_OF_FIXTURE}
    if _starts_a_process(item.function, tuple(item.fixturenames)):
        found.add("process")
    declared = {marker.name for marker in item.iter_markers()}
    return found if _COSTLY & (found | declared) else {"quick"}


@functools.cache
def _starts_a_process(test, fixtures):
    """Whether the test does, or a helper or a fixture that it takes from its own module."""
    test = inspect.unwrap(test)
    named = (test.__globals__.get(name) for name in (*test.__code__.co_names, *fixtures))
    helpers = [inspect.unwrap(helper) for helper in named if callable(helper)]
    own = [h for h in helpers if inspect.isfunction(h) and h.__module__ == test.__module__]
    return any(_STARTS_A_PROCESS.search(inspect.getsource(each)) for each in (test, *own))
