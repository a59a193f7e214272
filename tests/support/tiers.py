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
_CALLS_OF_MARKER = {
    "client": re.compile(r"\brequire_client\("),
    "window": re.compile(r"\b(?:Display|Terminal)\("),
    "process": re.compile(r"\bmachine\.(?:run|fire|decision|hook_argv)\b"),
}
_COSTLY = {"slow", *_MARKER_OF_FIXTURE.values()}


def markers_for(item):
    """The markers to add. A test that needs nothing costly is `quick`."""
    found = {_MARKER_OF_FIXTURE[name] for name in item.fixturenames if name in _MARKER_OF_FIXTURE}
    found |= _markers_of_calls(item.function, tuple(item.fixturenames))
    declared = {marker.name for marker in item.iter_markers()}
    return found if _COSTLY & (found | declared) else {"quick"}


@functools.cache
def _markers_of_calls(test, fixtures):
    """Those in the test, and in the helpers and fixtures that it takes from its own module."""
    test = inspect.unwrap(test)
    named = (test.__globals__.get(name) for name in (*test.__code__.co_names, *fixtures))
    helpers = [inspect.unwrap(helper) for helper in named if callable(helper)]
    own = [h for h in helpers if inspect.isfunction(h) and h.__module__ == test.__module__]
    source = "\n".join(inspect.getsource(each) for each in (test, *own))
    return frozenset(marker for marker, call in _CALLS_OF_MARKER.items() if call.search(source))
