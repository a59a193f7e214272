"""The one validator: the values for which Claude Code drops a whole settings file.

The types are those of `Settings` in the Agent SDK's `sdk.d.ts`. A key is listed only if a wrong
value makes the real client drop the file: it forgives some, such as `theme`, and unknown keys.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from hook_core._claude.json_values import as_object

MODE_NAMES = {
    "default": "default",
    "manual": "default",
    "acceptEdits": "acceptEdits",
    "plan": "plan",
    "dontAsk": "dontAsk",
    "bypassPermissions": "bypassPermissions",
    "auto": "auto",
}
"""The permission mode that each accepted name stands for."""


class Requirement(NamedTuple):
    """What the client demands of one key's value."""

    wanted: str
    """Completes the sentence `"key" must be …`."""
    accepts: Callable[[Any], bool]


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _is_command(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("command"), str)


def _is_hook(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    if value.get("type") == "command":
        return _is_command(value)
    return value.get("type") in ("prompt", "agent", "http", "mcp_tool")


def _is_hook_group(value: Any) -> bool:
    hooks = value.get("hooks") if isinstance(value, dict) else None
    return isinstance(hooks, list) and all(map(_is_hook, hooks))


def _is_hook_groups(value: Any) -> bool:
    if value is None:
        return True
    return isinstance(value, list) and all(map(_is_hook_group, value))


def _one_of(*choices: str) -> Requirement:
    quoted = " or ".join(f'"{choice}"' for choice in choices)
    return Requirement(quoted, lambda value: value in choices)


def _each(keys: str, requirement: Requirement) -> dict[str, Requirement]:
    return dict.fromkeys(keys.split(), requirement)


_FLAG = Requirement("true or false", lambda value: isinstance(value, bool))
_TEXT = Requirement("a string", lambda value: isinstance(value, str))
_TEXTS = Requirement("a list of strings", _is_texts)
_NUMBER = Requirement("a number", _is_number)
_LIST = Requirement("a list", lambda value: isinstance(value, list))
_OBJECT = Requirement("an object", lambda value: isinstance(value, dict))
_DAYS = Requirement("a number above 0", lambda value: _is_number(value) and value > 0)
_COMMAND = Requirement('an object with a "command"', _is_command)
_HOOK_GROUPS = Requirement(
    'a list of objects with "hooks", each of a known "type", and a command with its "command"',
    _is_hook_groups,
)

_FLAG_KEYS = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
    allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
    allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled
    autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled autoScrollEnabled
    autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks
    disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
    disableRemoteControl disableReplyCheck disableSideloadFlags disableSkillShellExecution
    disableWindowsBashCommandSplit disableWorkflows emojiCompletionEnabled
    enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastMode
    fastModePerSessionOptIn fileCheckpointingEnabled forceRemoteSettingsRefresh idleCompaction
    includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled isolatePeerMachines
    precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup
    respectGitignore respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps
    showThinkingSummaries showTurnDuration skipAutoPermissionPrompt
    skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag
    syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled terminalProgressBarEnabled
    terminalTitleFromRename todoFeatureEnabled useAutoModeDuringPlan verbose voiceEnabled
    wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings
"""
_TEXT_KEYS = """
    $schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh
    awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language
    minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
    prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion
    timeZone
"""
_TEXTS_KEYS = """
    allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel
    httpHookAllowedEnvVars pluginSuggestionMarketplaces
"""
_NUMBER_KEYS = """
    desktopSessionCleanupPeriodDays feedbackSurveyRate skillListingBudgetFraction
    skillListingMaxDescChars
"""
_OBJECT_KEYS = """
    autoMode enabledPlugins env modelOverrides pluginConfigs remote sandbox skillOverrides
    spinnerVerbs voice worktree
"""

_ABOUT_RULES = {
    "permissions": _OBJECT,
    **_each("permissions.allow permissions.ask permissions.deny", _LIST),
    "permissions.additionalDirectories": _TEXTS,
    "permissions.defaultMode": _one_of(*MODE_NAMES),
}
REQUIREMENTS = {
    **_ABOUT_RULES,
    **_each(_FLAG_KEYS, _FLAG),
    **_each(_TEXT_KEYS, _TEXT),
    **_each(_TEXTS_KEYS, _TEXTS),
    **_each(_NUMBER_KEYS, _NUMBER),
    **_each(_OBJECT_KEYS, _OBJECT),
    **_each("allowedChannelPlugins sshConfigs", _LIST),
    **_each("fileSuggestion statusLine", _COMMAND),
    **_each("hooks.PreToolUse hooks.PermissionRequest", _HOOK_GROUPS),
    **_each("disableAutoMode disableDeepLinkRegistration", _one_of("disable")),
    **_each("managedSourcesBehavior parentSettingsBehavior", _one_of("first-wins", "merge")),
    "autoUpdatesChannel": _one_of("latest", "stable", "rc"),
    "cleanupPeriodDays": _DAYS,
    "daemonColdStart": _one_of("transient", "ask"),
    "defaultShell": _one_of("bash", "powershell"),
    "defaultView": _one_of("chat", "transcript"),
    "feedbackDrafts": _one_of("notify", "quiet", "off"),
    "permissions.blockReadsOutsideWorkingDirectories": _FLAG,
    "permissions.disableAutoMode": _one_of("disable"),
    "permissions.disableBypassPermissionsMode": _one_of("disable"),
    "sandbox.enabled": _FLAG,
    "tui": _one_of("default", "fullscreen"),
    "workflowSizeGuideline": _one_of("unrestricted", "small", "medium", "large"),
}
"""By key. A dot leads into an object."""


def first_fault(content: Mapping[str, Any], *, managed: bool) -> str:
    """Why the client would drop this file; empty when we know of no reason.

    In a managed file it passes over a wrong value, so only those that cloud the rules count.
    """
    requirements = _ABOUT_RULES if managed else REQUIREMENTS
    for key, requirement in requirements.items():
        parent, _, name = key.rpartition(".")
        holder = as_object(content.get(parent)) if parent else content
        if name in holder and not requirement.accepts(holder[name]):
            return f'"{key}" must be {requirement.wanted}'
    return ""
