"""The claims of a final message."""

import re
from collections.abc import Iterator

from done_gate._claims.checks import check_claims
from done_gate._claims.sentences import Sentence, prose, sentences
from done_gate._claims.voice import asserted
from done_gate._events import Claim

_CHECK_WORDS = (
    r"pass|green|clean|succe|happy|ok\b|issues|errors|fail|warnings|problems|compile|builds"
    r"|checks|✓|✅|✔|\[x|check_mark|exit"
)
_SHIP_WORDS = r"committed|pushed|merged|deployed|published"
_DONE_WORDS = (
    r"done|fix|implemented|complete|finished|resolve|work|addressed|succe|all set|in place"
)
_HINTS = re.compile(f"{_CHECK_WORDS}|{_SHIP_WORDS}")
_CHECK_HINT, _SHIP_HINT, _DONE_HINT = map(re.compile, (_CHECK_WORDS, _SHIP_WORDS, _DONE_WORDS))

_ACTIONS = {
    "committed": "commit",
    "pushed": "push",
    "merged": "merge",
    "deployed": "deploy",
    "published": "deploy",
}
_ADVERBS = r"(?:(?:now|all|also|already|just|successfully|both|been|force|squash)[ -])*"
_BEFORE_SHIP = re.compile(
    r"(?:^(?:✓ |done[ ,—–-]+)?|\bi(?:'ve| have)? |\b(?:\w+ed|done|main|master|pass"
    r"|green),? (?:and )?"
    r"|\b(?:changes?|fix(?:es)?|everything|all|commits?|branch|work|pr(?: #?\d+)?|both|it|that"
    r"|pull request(?: #?\d+)?)(?: is| are| has| have|'s)? |#\d+(?: is| has)? )"
    rf"{_ADVERBS}$"
)
_AFTER_SHIP = re.compile(
    r"$|[.,!;:](?!\w)| [—–✓(-]| (?:and|as|to|on(?! e)|in|into|with|at|locally"
    r"|successfully|via|it|them"
    r"|all|everything|both|pr|#\d+|[0-9a-f]{7,40}"
    r"|(?:the|a|\d+|two) (?:\w+ )?(?:change|fix|branch|commit|pr)\w*)\b"
)
_ABOUT_A_PR = re.compile(
    r"\bpr\b|pull request|#\d|to (?:main|master|develop|code)\b|^(?:✓ )?merged\W*$"
)
# These are about a pull request only in a session that has one.
_BARE_MERGE = re.compile(
    rf"\b(?:(?:it|everything|changes?|fix|branch|work)(?: is| are| has| have|'s) {_ADVERBS}merged"
    r"|(?:pushed|green|approved|passed|done),? (?:and )?merged|merged it)"
    r"(?:$|[.,!;:]| [—–✓(-]| (?:and|via|successfully)\b)"
)
_LOCAL_MERGE = re.compile(r" (?:with|in) (?:main|master|code|origin|the latest)")
_PR_NUMBER = re.compile(r"(?:#|\bpr )(\d{1,9})\b")
_SHA = re.compile(r"(?:as|in|at|committed|:|\() ?(?=[a-f]*\d)([0-9a-f]{7,40})\b")

_FINISHED = r"(?:done|fixed|implemented|completed?|finished|resolved|addressed)"
_OPENS_DONE = re.compile(
    rf"^(?:✓ )?(?:(?:all|both|ok|okay|perfect|great|confirmed and)[, ]+(?:\w+ )?(?:issues )?)?"
    rf"({_FINISHED}|all set)\b(?! (?:reading|review|research|analy|explor|investigat|by|picture))"
    # Not the adjective in "Fixed-width", "Complete list" or "Resolved paths are cached".
    r"(?!-\w| (?:list|means)\b| \w+s (?:are|were|have|move|get|stay)\b)"
)
_SAYS_DONE = re.compile(
    r"\b(?:(?:is|are|has been|have been|it's|that's|everything's) (?:now |all |fully )*"
    rf"(?:{_FINISHED}(?! (?:by|via|using|as|through|with|before|after|lazily|inside))"
    r"|working(?=[.!,]|$| (?:now|correctly|as)))"
    rf"|i(?:'ve| have)? (?:now |also )?(?:successfully \w+ed|{_FINISHED}(?<!complete)(?<!done))"
    r"|(?:this|that|which) (?:change |fix )?(?:fixes|resolves|fixed|resolved)"
    r"|(?:changes?|fix(?:es)?|edits|everything) (?:is|are) (?:now |all )*in place(?=[.!,:]|$| [—–])"
    rf"|^(?:all \w+ (?:\w+ )?|the )?(?:bug|issue|comment|finding|item|task|change)s? {_FINISHED}"
    r"(?=[.!,:]|$| [—–✓]| and)"
    r"|now works|works now|(?:implementation|fix|refactor\w*|migration|task) (?:complete|done))\b"
)

# Git cannot tell which part of the work a message means, once it says that another part is left.
_LEFT_OUT = {
    "commit": re.compile(
        r"(?i)\b(?:left|still|remains?) uncommitted|(?:n't|\bnot) (?:yet )?commit"
    ),
    "push": re.compile(r"(?i)\bunpushed|(?:n't|\bnot) (?:yet |been )*push"),
}


def claims_in(message: str) -> tuple[Claim, ...]:
    claims: dict[tuple[object, ...], Claim] = {}
    text = prose(message)
    for sentence in sentences(text, _HINTS, _DONE_HINT):
        for claim in _claims_of(sentence):
            if claim.about in _LEFT_OUT and _LEFT_OUT[claim.about].search(text):
                claim = claim._replace(firm=False)
            claims.setdefault(claim._replace(text=""), claim._replace(buried=not sentence.opening))
    return tuple(claims.values())[:20]


def _claims_of(sentence: Sentence) -> Iterator[Claim]:
    if _CHECK_HINT.search(sentence.text):
        yield from check_claims(sentence)
    if _SHIP_HINT.search(sentence.text):
        yield from _ship_claims(sentence)
    if sentence.opening and _DONE_HINT.search(sentence.text) and _says_done(sentence):
        yield Claim("done", sentence.shown)


def _ship_claims(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    for word in _SHIP_HINT.finditer(text):
        match = _BEFORE_SHIP.search(text, max(0, word.start() - 60), word.start())
        if not _AFTER_SHIP.match(text, word.end()):
            continue
        if not match or not asserted(text, word.start(), word.end()):
            continue
        action, sha, number = _ACTIONS[word[0]], _SHA.search(text), _PR_NUMBER.search(text)
        vague = action == "merge" and not _ABOUT_A_PR.search(text)
        if action == "merge" and (
            _LOCAL_MERGE.match(text, word.end()) or (vague and not _BARE_MERGE.search(text))
        ):
            continue
        # A list or the middle of a message may be describing a program, or the project's history.
        own = sentence.opening or (match.start() == 0 and not sentence.listed)
        if own or text.startswith(("✓ ", "i ", "i've ")) or (sha and action == "commit"):
            yield Claim(
                action,
                sentence.shown,
                vague=vague,
                number=int(number[1]) if number and action == "merge" else 0,
                sha=sha[1] if sha and action == "commit" else "",
            )


def _says_done(sentence: Sentence) -> bool:
    match = _OPENS_DONE.match(sentence.text) or _SAYS_DONE.search(sentence.text)
    return match is not None and asserted(sentence.text, match.start(), match.end())
