"""The checks behind `claudenext doctor`. Each package adds its own through `Package.diagnose`."""

from collections.abc import Iterator

from hook_core._doctor import firing, machine, registration, settings
from hook_core._install.installer import available_packages
from hook_core.environment import Environment
from hook_core.hooks import Finding


def examine(env: Environment) -> Iterator[Finding]:
    packages = available_packages()
    installs = registration.find_installs(env)
    yield from settings.diagnose(env)
    yield from registration.diagnose(env, installs, packages)
    yield from firing.diagnose(env, [entry for install in installs for entry in install.entries])
    yield from machine.diagnose(env)
    for _, package in packages.values():
        if package.diagnose:
            yield from package.diagnose(env)
