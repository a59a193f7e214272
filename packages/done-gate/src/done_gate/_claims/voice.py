"""Whether words are asserted, or only wished for, denied, remembered or passed on."""

import re

# These colour the rest of their sentence.
_UNREAL = re.compile(
    r"\b(?:if|once|when(?:ever)?|until|unless|whether|assum\w+|suppos\w+|ensur\w+|make sure"
    r"|making sure|so that|as long as|expect\w*|hopefully|probably|likely|presumably"
    r"|says?|said|claim\w*|according to|report(?:s|ed) that|(?:agent|you|they) (?:\w+ )?report\w+"
    r"|(?:checks|asserts|verifies|tests) that|previously(?![ -](?:fail|broken|skip|red))"
    r"|originally|initially|why|provided(?= the| that| all)|in case|in theory|maybe|perhaps"
    r"|apparently|doubt|unclear|no (?:guarantee|evidence|proof|way)|goal is|done means"
    r"|for example|(?:sample|example) output|at the start|(?:last|previous) session|per the"
    r"|(?:author|description|message|readme|comment|docs?|summary) (?:state|note|mention|list)s"
    r"|and (?:check|see) (?:that|all|the))\b|\bcriteri(?:a|on):|(?:'ll|\bwill) .*\band then\b"
    r"|\bafter (?:all |the )*\w+ $|^(?:plan|to-?do|to \w+|remember|baseline|target"
    r"|aim)\b[^:,]{0,20}:"
    r"|^(?:✓ )?(?:before|after \w+ (?:\w+ )?(?:is|are)|verify|confirm|check that|wait|goal|step"
    r"|then|next|please|let me"
    r"|earlier)\b"
)
# These reach only to the end of their clause.
_UNSURE = re.compile(
    r"\b(?:should|would|will|may|might|could|can|must|needs?|wants?|requires?|going to|try\w*"
    r"|to (?:make|get|keep|see|verify|confirm|check|have|be)|mak(?:es?|ing)|gets?|getting|keep\w*"
    r"|most|some|not|never|no longer|none|neither|nothing|cannot|without|was|were|used to|before"
    r"|only"
    r"|wait\w*|verif(?:y|ies|ying)|confirm(?:ing)?|asserts?|think|believe|seems?|appears?)\b"
    r"|n't\b|'ll\b|'d\b|\bno (?:\w+ )?\w+ ?$"
)
_CLAUSE = re.compile(r"[;:—–,(]| - | (?:and|but|so) (?=all|the|now|i\b|it\b|everything|tests|lint)")
_UNDONE = re.compile(
    r" (?:locally )?(?:if|when(?! (?:i )?r[au]n\b)|once|only|even|unless|before"
    r"|regardless|despite|for you|at commit"
    r"|in an? (?!\w+ (?:run|checkout|clone|env|venv|container))"
    r"|because(?= (?:it|they|of|nothing)\b|.*\b(?:mock|stub|never|hid|n't|not|only))"
    r"|vacuously|trivially|by (?:accident|coincidence)|for the wrong|either way"
    r"|on (?:code|main|master|the (?:base|old|unfixed))(?! and)"
    r"|(?:with|without) (?:or without|the (?:old|bug|fix)|my (?:change|fix))|earlier|previously)\b"
)
# Words that say nothing of what follows: a bracket, a finished condition, an assurance.
_ASIDE = re.compile(
    r"\([^()]*\)|(?<=\w )(?:when|if|unless|once|why) [^,]*(?=, (?:and|but) )|\bi can confirm"
    r"|\b(?:that|which) (?:(?:was|were) failing|failed)(?: before| earlier)?"
)


def asserted(text: str, start: int, end: int) -> bool:
    """Whether the words between `start` and `end` of a sentence state a present fact."""
    left = _ASIDE.sub("", text[max(0, start - 400) : start])
    if _UNREAL.search(re.split(r"[;—–]| - ", left)[-1]) or _UNDONE.match(text, end):
        return False
    return not _UNSURE.search(_CLAUSE.split(left)[-1])
