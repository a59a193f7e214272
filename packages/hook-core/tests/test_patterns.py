"""Expressions that are compiled on first use, whose faults no import would show."""

import importlib
import pkgutil
import re

import pytest

from hook_core import permissions, programs, shell
from hook_core._patterns import _Deferred, regex


def test_it_matches_like_a_compiled_pattern():
    word = regex("[a-z]+", re.I)
    assert word.findall("One two") == ["One", "two"]
    assert word.match("1 two", 2).span() == (2, 5)


def test_nothing_is_compiled_before_its_first_use():
    unclosed = regex("(")
    with pytest.raises(re.error):
        unclosed.match("")


@pytest.mark.parametrize("package", [shell, programs, permissions], ids=lambda each: each.__name__)
def test_every_constant_compiles(package):
    found = pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    modules = [importlib.import_module(each.name) for each in found]
    constants = [value for module in modules for value in vars(module).values()]
    deferred = [value for value in constants if isinstance(value, _Deferred)]
    assert deferred
    assert all(each.pattern for each in deferred)
