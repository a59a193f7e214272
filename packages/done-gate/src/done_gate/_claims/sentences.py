"""The sentences of a Markdown message that speak in the agent's own voice, about now."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"\n[ \t]*(```|~~~).*?(?:\n[ \t]*\1[^\n]*|\Z)", re.DOTALL)
_ITEM = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")
_TICK = re.compile(r"\[[xX]\]|[✅✓✔☑🟢]|:(?:white|heavy)_check_mark:")
_NOT_NOW = re.compile(
    r"\b(?:next steps?|to-?do|plan|acceptance|criteria|definition of done|remaining|expected"
    r"|how to|to (?:test|verify|reproduce)|before|proposed|options?|goals?|example|scenario"
    r"|recommend\w*|suggest\w*|will|would|should|once|if|when|needs?|must|workflow|flow)\b|'ll\b"
)
_A_PLAN = re.compile(
    r"(?i)^#+ (?:\w+ )?(?:plan|proposal)\b|\bhere(?:'s| is) (?:the|my|an?) (?:\w+ )?"
    r"(?:plan|proposal|prompt|template|checklist)\b"
)
_REPORT = re.compile(r"\bwhat (?:i|was|changed)\b|\bsummary\b|\bresults\b")
_CODE = re.compile(r"`([^`\n]*)`")
_QUOTATION = re.compile(r'"[^"\n]*"|“[^”\n]*”|(?<!\w)\'[^\'\n]* [^\'\n]*\'(?!\w)|~~[^~\n]*~~')
_LINK = re.compile(r"\[([^\]\n]*)\]\([^)\s]*\)")
_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+| [—–] (?=[^.—–]*\?$)")
_SHA = re.compile(r"[0-9a-f]{7,40}")
# A command in backticks stands for the check that it runs.
_COMMANDS = tuple(
    (re.compile(pattern), word)
    for pattern, word in (
        (
            r"^(?:Test[A-Z_]|test_)\S*$|^\S*[._](?:test|spec)\.\w+$|^\S*test_\S+\.py\S*$",
            "named test",
        ),
        (r"\b(?:tsc|mypy|pyright|type-?check|check-types|cargo check)\b(?![./])", "typecheck"),
        (
            r"\b(?:lint|eslint|ruff(?! format)|clippy|vet|biome|shellcheck|rubocop)\b(?![./])",
            "lint",
        ),
        (
            r"(?:^| )(?:test|pytest|unittest|jest|vitest|mocha|rspec|phpunit|nextest|ctest"
            r"|tox)\b(?![./])",
            "tests",
        ),
        (r"(?:^| )build\b(?![./])", "build"),
        (r"^(?:make|just|mise|npm|pnpm|yarn|bun) (?:run )?(?:check|ci|verify|validate)$", "checks"),
    )
)
_LONGEST = 1200


class Sentence(NamedTuple):
    text: str
    """In lower case, without markup and quotations. A tick is `✓`."""
    shown: str
    listed: bool
    """It is in a list or a table."""
    opening: bool
    """It is in the message's first or last paragraph."""


def prose(message: str) -> str:
    """Without blocks of code. Of a very long message, both ends."""
    if len(message) > 40_000:
        message = f"{message[:20_000]}\n{message[-20_000:]}"
    return _FENCE.sub("\n", "\n" + message.replace("’", "'")).strip()


def sentences(text: str, hints: re.Pattern[str], at_edges: re.Pattern[str]) -> Iterator[Sentence]:
    """Those that hold a hint. Further hints count where the message opens and closes."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    heading = lead = header = ""
    headed = 0
    plan = next((n for n, line in enumerate(lines[:3]) if _A_PLAN.search(line)), len(lines))
    for number, line in enumerate(lines):
        lowered, item, row = line.lower(), _ITEM.match(line), line[0] == "|"
        header = (header or lowered) if row else ""
        above = f"{heading} {lead}" if item or row else heading * (number == headed + 1)
        if line[0] == "#" or (line[:2] == "**" == line.rstrip(":")[-2:] and len(line) < 60):
            heading, lead, above, headed = lowered, "", "", number
        elif not (item or row):
            lead = lowered.rpartition(". ")[2] if line.rstrip("*")[-1:] == ":" else ""
        edge = number < 3 or number >= len(lines) - 2
        if line[0] == ">" or "[ ]" in line[:8] or not (edge or hints.search(lowered)):
            continue
        if (number > plan or _NOT_NOW.search(f"{above} {header}")) and not (
            _TICK.search(line) or _REPORT.search(above)
        ):
            continue
        body = line[item.end() :] if item else line
        for shown in _END.split(body[:_LONGEST]) if not row else (body[:_LONGEST],):
            hinted = hints.search(low := shown.lower()) or (edge and at_edges.search(low))
            if hinted and not shown.rstrip("*_) ").endswith("?"):
                yield Sentence(_cleaned(shown, row), _shown(shown), bool(item or row), edge)


def _shown(sentence: str) -> str:
    sentence = sentence.replace("**", "").strip("#| ")
    return sentence if len(sentence) <= 160 else sentence[:159] + "…"


def _cleaned(sentence: str, row: bool) -> str:
    text = _CODE.sub(_stand_in, sentence) if "`" in sentence else sentence
    text = _TICK.sub(" ✓ ", _QUOTATION.sub(" … ", _LINK.sub(r"\1", text)))
    text = text.replace("*", "").replace("\ufe0f", "").lstrip("#_ ")
    if row:
        text = text.strip("| ").replace("|", ":")
    return " ".join(text.lower().split()).replace(" :", ":")


def _stand_in(match: re.Match[str]) -> str:
    code = match[1]
    if _SHA.fullmatch(code):
        return code
    return next((word for pattern, word in _COMMANDS if pattern.search(code)), "code")
