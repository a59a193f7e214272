"""The packages of this environment, as their entry points name them."""

from importlib.metadata import entry_points

from hook_core._install.plan import Available
from hook_core._runtime.dispatch import load_package


def available_packages() -> Available:
    found = sorted(entry_points(group="claudenext.packages"), key=lambda point: point.name)
    return {point.name: (point.value, load_package(point.value)) for point in found}
