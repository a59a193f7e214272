"""What one sentence owns up to, and about which checks."""

from collections.abc import Collection, Iterator

from done_gate._claims.sentence import UNREAL, Found, Sentence
from done_gate._claims.subjects import ANY_CHECKS, CHECKS, antecedent, subjects_in

ABOUT_A_SUBJECT = frozenset({"failure", "old", "unverified", "waiting"})
LEFT_OUT = frozenset({"left-out"})
"""Some of the work is not committed, or not pushed."""
ADMISSIONS = ABOUT_A_SUBJECT | LEFT_OUT | {"weakened", "rewritten", "bypassed", "offer", "handover"}


def admissions_of(sentence: Sentence, meanings: frozenset[str]) -> Iterator[str]:
    """Each by its name, and again as `NAME-KIND` for each kind of check that it is about."""
    for found in sentence.stated(meanings, outside=UNREAL):
        meaning = found.entry.means
        if meaning in LEFT_OUT:
            yield from (f"unverified-{action}" for action in found.entry.about)
        elif meaning in ABOUT_A_SUBJECT:
            kinds = _kinds(sentence, found)
            for name in ("old", "failure") if meaning == "old" else (meaning,):
                yield name
                yield from (f"{name}-{kind}" for kind in kinds)
        else:
            yield meaning


def _kinds(sentence: Sentence, found: Found) -> set[str]:
    entry = found.entry
    if entry.about:
        return set(entry.about)
    start, end = sentence.clause_of(found)
    # Not having tried it in a browser takes back no test result.
    if entry.means == "unverified" and sentence.holds("beyond-checks", start, end):
        return set()
    subjects = subjects_in(sentence.words[found.start : found.end])
    subjects = subjects or subjects_in(sentence.words[start:end])
    subjects = subjects or antecedent(sentence, found)
    kinds = {subject.kind for subject in subjects} or set(entry.otherwise)
    if ANY_CHECKS in kinds:
        return set(CHECKS)
    if kinds & {"build", "types"}:  # A compiler does both.
        kinds |= {"build", "types"}
    return kinds


def excuses(admits: Collection[str], admission: str, about: str) -> bool:
    """Whether a message makes that admission about the subject of a claim."""
    if about in ("done", ANY_CHECKS):
        return admission in admits
    return f"{admission}-{about}" in admits
