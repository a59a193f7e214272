"""The checks behind `claudenext doctor`. Each package adds its own through `Package.diagnose`."""

from collections.abc import Iterator

from hook_core._doctor import firing, machine, registration, settings
from hook_core._install.client import find_client
from hook_core._install.packages import available_packages
from hook_core._install.plugin import find_plugin
from hook_core.environment import Environment
from hook_core.hooks import Finding


def examine(env: Environment) -> Iterator[Finding]:
    packages, client, plugin = available_packages(), find_client(env), find_plugin(env)
    yield from settings.diagnose(env)
    yield from registration.mend(env, client)
    registrations = registration.find_registrations(env)
    yield from registration.diagnose(env, registrations, plugin, packages)
    entries = [entry for found in registrations for entry in found.entries]
    if plugin:
        entries += plugin.entries()
    yield from firing.diagnose(env, entries)
    yield from machine.diagnose(env, client)
    for _, package in packages.values():
        if package.diagnose:
            yield from package.diagnose(env)
