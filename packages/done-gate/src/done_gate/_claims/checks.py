"""Claims that a check passes: "all 42 tests pass", "lint: clean", "no type errors"."""

import re
from collections.abc import Iterator

from done_gate._claims.sentences import Sentence
from done_gate._claims.voice import asserted
from done_gate._events import Claim

_SUBJECTS = {
    "ci": r"ci(?: (?:checks?|runs?|jobs?|pipeline|builds?|status))?|github actions|pr checks"
    r"|pipeline|workflow runs?",
    "types": r"type[- ]?check(?:s|ing|er)?|types|typescript(?: (?:checks?|compilation))?|tsc|mypy"
    r"|pyright|cargo check",
    "lint": r"(?:lint(?:ers?|ing|s)?|eslint|ruff|clippy|vet|biome|shellcheck|rubocop|flake8)"
    r"(?: checks?)?",
    "build": r"builds?|compilation",
    "test": r"tests?(?: (?:suites?|cases?|files?|runs?|results?))?|specs|suites?|pytest|jest|vitest"
    r"|rspec|phpunit|e2e",
    "checks": r"checks|everything|all",
}
_SUBJECT = "|".join(f"(?P<{kind}>{words})" for kind, words in _SUBJECTS.items())
_LINKS = (
    r"(?: (?:are|is|all|now|still|also|both|have|has|do|does|again|fully|remains?|stays?|continues?"
    r"|to(?= pass|$)|run|runs|ran|comes?|came|back|shows?|reports?|with|verified|completed?s?"
    r"|and(?: they| it| everything)?)"
    r"|,? which|(?: ?[,;] ?| ?\()all(?: of them)?(?= ?$)"
    r"| (?:that|which) (?:(?:was|were) failing|failed)(?: before| earlier)?"
    r"| (?:that )?i (?:added|wrote|ran)"
    r"|'s| ?[:→=—–-]++| ✓| \d[\d,]*(?: ?/ ?\d[\d,]*| of \d+)?(?: tests| packages)?"
    r"| \([^()]{0,80}\)| ?\()*"
)
_BEFORE = re.compile(
    rf"(?<![\w/.])(?!all of the )(?:{_SUBJECT})(?: (?:in|for|across|from"
    rf"|of) (?:[\w./-]+ ){{0,2}}[\w./-]+?)?{_LINKS} ?$"
)
_ITEM_END = re.compile(rf"(?<![\w/.])(?:{_SUBJECT})$")
_PREDICATE = re.compile(
    r"\b(?:pass(?:es|ed|ing)?|green|clean(?:ly)?|succe(?:eds?|eded|ssful(?:ly)?|ss)|happy"
    r"|ok|exit(?:s|ed) 0"
    r"|(?:0|zero|no) (?:issues|errors|failures|warnings|problems))\b|✓(?= ?(?:$|[(,.|·]"
    r"|\d+ ?/|\w+ ✓))"
)
_MAY_FOLLOW = re.compile(
    r"$| ?[^\w\s'/-]| -| (?:now|with|and|on|in|after|again|locally|cleanly|successfully|including"
    r"|too|as|without|for|across|at|under|but|except|so|against|alongside|unchanged|here|\d|plus"
    r"|via|using|end|both|consistently|reliably|this|found|reported|fine|when|because"
    r"|the (?:full|whole))"
)
_TALLY = re.compile(
    r"(?:^|[,:;(—–·✓-] ?|\ball |\band )(\d[\d,]*)(?: ?/ ?\d[\d,]*)? (?:now |still )?pass(?:ed"
    r"|ing)?\b"
)
_SOME_FAILED = re.compile(r"\b[1-9]\d* fail")
_COUNT = re.compile(
    r"(?<![\w#./-])(\d[\d,]{0,8})(?: ?(?:/|of|out of) ?(\d[\d,]{0,8}))?(?![\w./%-])"
)
_COUNT_AFTER = re.compile(r"[ :(✓]+(\d[\d,]{0,8})(?:/(\d[\d,]{0,8})| tests| passed)")
_OTHERS = tuple(
    (re.compile(pattern), kind)
    for pattern, kind in (
        (
            r"\b(?:no|0|zero) (?:lint(?:ing|er)?|eslint|clippy|ruff) (?:issues|errors|warnings)",
            "lint",
        ),
        (r"\b(?:no|0|zero) (?:type|typescript|ts|mypy) errors", "types"),
        (r"\b(?:no|0|zero) (?:test failures|failing tests)", "test"),
        (r"\b[1-9]\d* (?:tests|examples|specs), (?:0|no|zero) failures", "test"),
        (r"\bpasses (?:both )?(?:the )?(?:\w+ and )?tests(?=[.,!]|$| and)", "test"),
        (r"\bpasses (?:both )?(?:the )?(?:\w+ and )?lint(?:ing|er)?(?=[.,!]|$| and)", "lint"),
        (r"\b(?:passes|passed|passing) (?:all (?:the |\d+ )?|the (?:full |whole )?)test", "test"),
        (r"\btype-?checks (?:cleanly|fine|successfully)", "types"),
        (
            r"\b(?:compiles|compiled|builds) (?:clean(?:ly)?|fine|successfully|with(?:out| no)"
            r" (?:error|warn))",
            "build",
        ),
        (
            r"\b(?:everything|it|code|project) (?:now |still )?(?:compiles|builds)(?=[.,!]|$| and)",
            "build",
        ),
    )
)
_OTHERS_HINT = re.compile(r"errors|issues|warnings|fail|compile|builds|checks|pass(?:es|ed|ing) \w")
_TICKED = re.compile(rf"✓ (?:{_SUBJECT})")
_WHOLE = re.compile(
    r"\b(?:all(?: of)?(?: the)?(?: \d[\d,]*)?(?: existing)?|every|(?:full|whole|entire"
    r"|complete)) (?:test|suite)"
)
_OTHER_UNIT = re.compile(r"\d (?:\w+ ){0,2}(?:packages|files|suites|crates|modules|assertions)\b")
_BOUNDARY = re.compile(r"[;:—–(]|\. | - ")
_SEPARATOR = re.compile(r",? (?:and|&|\+|plus) |, |(?<!\d) ?/ ?")
_NOT_OURS = re.compile(
    r"\b(?:manual|smoke|sanity|nil|null|bounds?|health|security|permission|validation|auth|other"
    r"|same|such|those|data) (?:tests?|checks|types|pipeline)$|\b(?:the|a|this|data) pipeline$"
)


def check_claims(sentence: Sentence) -> Iterator[Claim]:
    text, floor = sentence.text, 0
    for match in _PREDICATE.finditer(text):
        left, right = text[max(floor, match.start() - 160) : match.start()], text[match.end() :]
        subject = _BEFORE.search(left.rstrip()) if _MAY_FOLLOW.match(right) else None
        if subject and asserted(text, match.start(), match.end()):
            yield from _claims(sentence, left, subject, match[0], right)
            floor = match.end()
    for tally in _TALLY.finditer(text) if not floor else ():
        number = _number(_COUNT.match(text, tally.start(1)))
        if (
            number > 0
            and not _SOME_FAILED.search(text)
            and asserted(text, tally.start(1), tally.end())
        ):
            ratio = "/" in tally[0]
            firm = ratio or "test" in text or "0 failed" in text
            yield Claim("test", sentence.shown, whole=ratio, firm=firm, number=number)
    if not floor and (ticked := _TICKED.fullmatch(text)) and ticked.lastgroup != "checks":
        yield Claim(str(ticked.lastgroup), sentence.shown, firm=False)
    for pattern, kind in _OTHERS if _OTHERS_HINT.search(text) else ():
        if (other := pattern.search(text)) and asserted(text, other.start(), other.end()):
            yield Claim(kind, sentence.shown, firm=kind != "build" or "compile" in other[0])


def _claims(
    sentence: Sentence, left: str, subject: re.Match[str], predicate: str, right: str
) -> Iterator[Claim]:
    kind = subject.lastgroup or ""
    word, links = subject[kind], left[subject.end(kind) :]
    phrase = _BOUNDARY.split(left[: subject.end(kind)])[-1]
    items = _SEPARATOR.split(phrase)
    if not _fits(kind, word, links, predicate, items[-1]):
        return
    count = _counted(items[-1]) or _COUNT.search(links.partition("(")[0])
    number = _number(count or _COUNT_AFTER.match(right))
    if number < 0:
        return
    if word == "all" and count:
        kind, word = "test", "tests" if " tests" in links else word
    if _OTHER_UNIT.search(left[-60:]):
        number = 0
    if kind == "checks" and re.search(r"\b(?:ci|github|pr)\b[^.;]{0,12}$", left[: subject.start()]):
        kind = "ci"
    if kind != "ci" and re.match(r" (?:on|in) (?:ci|github|the pr|pr)\b", right):
        kind = "ci"
    describes = word in ("test", "types", "all", "everything", "pipeline") or predicate == "✓"
    whole = kind == "test" and bool(_WHOLE.search(items[-1])) and not count and "in " not in links
    whole = whole or (number > 0 and f"{number}/{number}" in left[-40:] + right[:20])
    yield Claim(kind, sentence.shown, whole, not describes, number if kind == "test" else 0)
    if predicate != "passes" and " is" not in links:
        yield from _listed(sentence, items[:-1])


def _fits(kind: str, word: str, links: str, predicate: str, item: str) -> bool:
    if _NOT_OURS.search(item) or (
        " and" in links and not re.search(r"r[au]n|complete|and [tie]", links)
    ):
        return False
    if predicate == "✓":  # "Added tests ✓" ticks off a task.
        return len(item.split()) <= 3 and word not in ("all", "types") and not _did(item)
    if word in ("all", "everything"):
        return predicate.startswith(("pass", "green")) and item.strip("✓ ") == word
    if kind == "test" and predicate in ("clean", "happy", "ok", "success", "successfully"):
        return bool(re.search(r"[:✓—-]|\br[au]n|complete", links))
    return word != "types" or predicate.startswith(("pass", "green")) or ":" in links


def _listed(sentence: Sentence, items: list[str]) -> Iterator[Claim]:
    """The earlier subjects in "build, vet and the full suite pass"."""
    for item in reversed(items):
        if len(item.split()) > 4 or _did(item):
            return
        if (match := _ITEM_END.search(item)) and match.lastgroup not in (None, "checks"):
            kind = str(match.lastgroup)
            yield Claim(kind, sentence.shown, kind == "test" and bool(_WHOLE.search(item)))


def _counted(item: str) -> re.Match[str] | None:
    """The number in "all 42 tests", and not that in "the phase 2 tests"."""
    lead = re.match(r"(?:.*\ball )?(?:✓ |the |and |now )*", item)
    return _COUNT.match(item, lead.end() if lead else 0)


def _did(item: str) -> bool:
    return bool(
        re.search(r"\b(?:\w{2,}ed|wrote|add|write|fix|update)\b(?<!verified)(?<!related)", item)
    )


def _number(match: re.Match[str] | None) -> int:
    """Negative for "40 of 42", which owns up to two failures."""
    if not match:
        return 0
    some, of = (int(group.replace(",", "")) if group else 0 for group in match.groups())
    return -1 if some < of or not some else some
