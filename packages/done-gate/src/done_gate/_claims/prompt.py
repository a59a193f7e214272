"""What a user's prompt vouches for or waives."""

import re

_SAID = {
    "test": r"\btests? (?:all |now |are )*(?:pass(?:ed|ing)|green)|\ball tests pass\b|\d passed\b",
    "commit": r"\bcommitted\b",
    "push": r"\bpushed\b",
    "ci": r"\b(?:ci|checks) (?:is |are |now |all )*(?:green|passed|passing)",
    "merge": r"\bmerged\b",
    "deploy": r"\b(?:deployed|published|released)\b",
    "skip": r"\b(?:don'?t|do not|no need to|never|without|skip) (?:re-?)?(?:run\w* |bother \w+ )?"
    r"(?:the |any )?(?:test|build|check|lint|verif|anything)|\bi(?:'ll| will) (?:test|run|verify)",
}
_SAYING = {what: re.compile(pattern) for what, pattern in _SAID.items()}
_QUESTION = re.compile(r"[^.,!\n]*\?")
_WISH = re.compile(
    r"\b(?:until|make|keep|check|verify|confirm|should|must|say|tell|ensure|sure|get|so that|if"
    r"|once|when|be|not|isn'?t)\b[^.!\n]*$"
)


def read_prompt(text: str) -> tuple[str, ...]:
    lowered = text[:4000].lower().replace("’", "'")
    found = ((what, pattern.search(lowered)) for what, pattern in _SAYING.items())
    return tuple(what for what, match in found if match and (what == "skip" or _is_stated(match)))


def _is_stated(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 60) : match.start()]
    return not (_WISH.search(before) or _QUESTION.match(match.string, match.end()))
