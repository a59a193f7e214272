"""The switches of the two features that call a model.

They are read from the user's `config.json` alone, so that no repository can turn one on.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, Literal, get_args

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.hooks import Finding

Feature = Literal["explainer", "autoCheck"]

_LONGEST_TIMEOUT = 60
LONGEST_POLICY = 20_000


@dataclass(frozen=True, slots=True)
class ModelSettings:
    enabled: bool = False
    model: str = "claude-haiku-4-5"
    timeout: float = 10
    policy: str = ""
    problem: str = ""
    """Why a feature that the user meant to switch on is off."""


def model_settings(env: Environment, feature: Feature) -> ModelSettings:
    section = load_config(env).user.get(feature, False)
    if isinstance(section, bool):
        section = {"enabled": section}
    if not isinstance(section, dict):
        return ModelSettings(problem=f'"{feature}" must be an object, such as {{"enabled": true}}')
    return _read(feature, section) if section.get("enabled", False) else ModelSettings()


def diagnose(env: Environment) -> Iterator[Finding]:
    """Nothing about a feature that was left off."""
    for feature in get_args(Feature):
        settings = model_settings(env, feature)
        if settings.problem:
            yield Finding(
                feature, "problem", settings.problem, f"Edit {env.state_dir}/config.json."
            )
        elif settings.enabled and not find_spec("anthropic"):
            fix = "Install ClaudeNext again with its `anthropic` extra."
            yield Finding(feature, "problem", "It is switched on, but the SDK is missing.", fix)
        elif settings.enabled:
            yield Finding(
                feature, "note", f"It is switched on and sends calls to {settings.model}."
            )


def _read(feature: Feature, section: Mapping[str, Any]) -> ModelSettings:
    default = ModelSettings()
    model, timeout = section.get("model", default.model), section.get("timeout", default.timeout)
    policy = section.get("policy")
    if isinstance(policy, list) and all(isinstance(line, str) for line in policy):
        policy = "\n".join(policy)
    policy = policy.strip() if isinstance(policy, str) else ""
    checks = (
        ("enabled", "true or false", section["enabled"] is True),
        ("model", "a model's name", isinstance(model, str) and model.strip()),
        ("timeout", "a positive number", type(timeout) in (int, float) and timeout > 0),
        (
            "policy",
            f"your policy in words, in at most {LONGEST_POLICY:,} characters",
            feature != "autoCheck" or 0 < len(policy) <= LONGEST_POLICY,
        ),
    )
    for key, wanted, fits in checks:
        if not fits:
            return ModelSettings(problem=f'"{feature}.{key}" must be {wanted}')
    return ModelSettings(True, model.strip(), min(timeout, _LONGEST_TIMEOUT), policy)
