"""The switches of the two features that call a model.

They are read from the user's `config.json` alone, so that no repository can turn one on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Annotated, Any, Literal, get_args

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.settings import FLAG, POSITIVE, TEXT, Layer, Loaded, Section, ValueType, user_file

Feature = Literal["explainer", "autoCheck"]

_LONGEST_TIMEOUT = 60
LONGEST_POLICY = 20_000


def _policy(value: Any) -> str | None:
    """A policy is one string, or a list of its lines."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    fits = isinstance(value, str) and len(value.strip()) <= LONGEST_POLICY
    return value.strip() if fits else None


_POLICY = ValueType(f"your policy in words, in at most {LONGEST_POLICY:,} characters", _policy)
_MODEL = ValueType("a model's name", TEXT.read)


@dataclass(frozen=True, slots=True)
class ModelSettings:
    """One feature's section."""

    enabled: Annotated[bool, FLAG] = False
    model: Annotated[str, _MODEL] = "claude-haiku-4-5"
    timeout: Annotated[float, POSITIVE] = 10
    policy: Annotated[str, _POLICY] = ""
    problem: str = ""
    """Why a feature that the user meant to switch on is off."""


def model_settings(env: Environment, feature: Feature) -> ModelSettings:
    """A wrong value switches the feature off: a default could send calls to an unmeant model."""
    loaded = _load(env, feature)
    settings = loaded.values
    if loaded.refused and not _is_switched_off(env, feature):
        return ModelSettings(problem=loaded.refused[0])
    if not settings.enabled:
        return ModelSettings()
    if feature == "autoCheck" and not settings.policy:
        return ModelSettings(problem=f'"autoCheck.policy" must be {_POLICY.wanted}')
    return replace(settings, timeout=min(settings.timeout, _LONGEST_TIMEOUT))


def diagnose(env: Environment) -> Iterator[Finding]:
    """The features' lines in `claudenext doctor`. One that was simply left off has none."""
    edit = f"Edit {user_file(env)}."
    for feature in get_args(Feature):
        settings = model_settings(env, feature)
        for problem in _load(env, feature).unknown:
            yield Finding(feature, "problem", problem, edit)
        if settings.problem:
            yield Finding(feature, "problem", settings.problem, edit)
        elif settings.enabled and not find_spec("anthropic"):
            fix = "Install ClaudeNext again with its `anthropic` extra."
            yield Finding(feature, "problem", "It is switched on, but the SDK is missing.", fix)
        elif settings.enabled:
            detail = f"It is switched on and sends calls to {settings.model}."
            yield Finding(feature, "note", detail)


def _load(env: Environment, feature: Feature) -> Loaded[ModelSettings]:
    return Section(feature, ModelSettings, Layer.USER, shorthand="enabled").load(env)


def _is_switched_off(env: Environment, feature: Feature) -> bool:
    """Whether the user left the feature off, as against spoiling the switch itself."""
    section = load_config(env).user.get(feature)
    switch = section.get("enabled") if isinstance(section, dict) else section
    return not switch
