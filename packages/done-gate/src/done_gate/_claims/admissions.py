"""What a final message owns up to."""

import re
from collections.abc import Iterator

from done_gate._claims.sentences import prose

_CHECKS = r"(?:tests?|test suite|suite|build|lint\w*|type-?check\w*|checks?|it|this|them|anything)"
_ADMISSIONS = {
    "failure": re.compile(
        r"\bstill (?:\w+ )?(?:fail|broken|red\b|error|report)|\bknown (?:fail|issue)|❌"
        r"|(?<!fixed the )(?<!fixed a )\bflak[ey]|\bno new (?:\w+ )?(?:error|fail|warn|issue)"
        r"|\b(?:errors|clean|issues|pass\w*) (?:in|on|for|from) (?:the |any of the )?(?:files? (?:i"
        r"|we)|my|our|(?:changed|modified|touched|edited|new) (?:file|code))\b"
        r"|\bmy changes (?:compile|build|type-?check|lint|are clean)|\bred phase"
        r"|\b(?:suite|run|tests?) ha(?:s|ve) (?:a|an|\w+) (?:failure|error)"
        r"|\btest_?\w+ (?:still )?fails\b|\btests? (?:time|error)s? out|\bthe failing tests? (?:is"
        r"|are) (?!now|fixed|pass)|\b(?:lint\w*|mypy|tsc|clippy|ruff) (?:complains|flags"
        r"|reports an?)\b"
        r"|\bpre-?existing|\bnot (?:related|caused|from my|mine|introduced)"
        r"|\b(?:unrelated|existing|remaining|only|other|same) (?:[\w-]+ ){0,2}(?:fail|errors|warn)"
        r"|\b(?:fail|error|warning|pass|green|clean)[^.\n]{0,80}"
        r"\b(?:unrelated|except|apart from|aside from|other than)\b"
        r"|(?<!fixed )(?<!fixed the )(?<!fixed all )(?<![\w/#.])(?<!\ba )"
        r"(?<!previously )"
        r"\b(?:[1-9]\d*|one|two|three|four|five|some|few|several) (?:[\w-]+ ){0,2}"
        r"(?:fail(?:s|ed|ing|ures?)?|errors?|warnings?)\b(?! (?:tests? )?(?:is |are |was |were )?"
        r"(?:now |all )?(?:caused|fixed|resolved|gone|pass|handl|messag|cases|paths|types))"
        r"|(?:\b(?:tests?|build|lint\w*|suite|checks?|ci|it|this|that|which)|`) (?:is |are |also "
        r"|currently )*(?:fails?|failing|broken|red)\b(?! (?:before|without|if|when|on the old))"
        r"|\b(?:failures?|errors?|issues?|warnings?) (?:remain|is from|are from|are in|is in|left)"
        r"|(?:n't|\bnot) (?:\w+ )?(?:pass|compile|build|green)|\bexpected to fail"
        r"|\balready (?:fail|broken|present|there)|\b(?:added|wrote|new|a) failing"
        r"|\bfail\w* (?:as (?:expected|intended)|on (?:main|master))|\bfailures?:? [1-9]"
        r"|\b(?:but|however|though|unfortunately)\b[^.\n]{0,100}"
        r"\b(?:fail(?:s|ed|ing|ures?)|errors out|broken|timed? out|crash)"
        r"|\bfail[^.\n]{0,60}\b(?:environment|sandbox|network|docker|credentials|not installed)"
        r"|\b(?:fails?|(?:is|are) failing) (?:because|due to|since)"
        r"|\b([1-9]\d*)(?:/| of | out of )(?!\1\b)\d+ (?:tests? )?pass"
    ),
    "unverified": re.compile(
        r"\b(?:un(?:tested|verified)|not (?:yet |been )*(?:tested|verified|re-?run|run|compiled))\b"
        r"|(?:n't|\bnot|\bcannot|\bunable to|\bnever) (?:yet |been |actually |able to )*"
        rf"(?:re-?run|re-?ran|run|ran|test(?:ed)?|verif(?:y|ied)|compiled?"
        rf"|checked) (?:[\w-]+ ){{0,3}}(?:{_CHECKS}\b|`)"
        r"|\bi (?:have|did|could|can)(?:n't| not|not|'t) (?:yet )?(?:re-?run|run|test|verif"
        r"|compile)"
        r"|n't (?:yet |been )*(?:run|tested|verified|compiled)(?=[.,;]|$| yet)"
        r"|\b(?:have|did)(?:n't| not) (?:yet )?(?:tr(?:y|ied)|execute|built?)"
        r"|\b(?:couldn't|could not|can't|cannot) get [\w ]{1,30} to (?:run|start|build)"
        r"|\bi skipped (?:running )?(?:the )?(?:test|build|lint|check)|\bno test suite"
        r"|\bnothing (?:was|has been) (?:run|compiled|tested|verified)"
        r"|\bneeds? (?:manual |to be )?(?:testing|tested|verification|verifying|verified)"
        r"|\bwithout (?:re-?)?(?:running|testing)|\bno tests (?:were |have been )?r[au]n"
        r"|\bbefore (?:my|the|this|that) (?:last|latest|final) (?:edit|change)"
    ),
    "offer": re.compile(
        r"\b(?:(?:want|like) me to|shall i|should i|i can|please|you(?:'ll| will) (?:need|want) to"
        r"|you should) (?:\w+ ){0,2}(?:re-?run|run|test|verify|build|rebuild)\b"
        r"|\bshould (?:now )?(?:pass|compile|build)\b"
    ),
    "handover": re.compile(
        r"\b(?:try (?:it|again|running|now)|give it a (?:try|go|spin)|let me know (?:how|if (?:it"
        r"|that) (?:work|fix|look|help))|(?:refresh|reload"
        r"|restart)\b[^.\n]{0,40} (?:to see|and (?:try"
        r"|check|let)))|` to (?:verify|test|check|confirm)\b|\b(?:which|what"
        r"|how) [^.?\n]{0,120}\?\Z"
    ),
    "waiting": re.compile(
        r"\b(?:still (?:running|pending|in progress)|(?<!runs )(?<!run )in the background"
        r"|waiting (?:for|on)|(?:is|are) running(?! (?:on|at) (?:port|http|localhost))"
        r"|kicked off)\b"
    ),
}
_HARMLESS = re.compile(
    r"(?:(?<=passed, )|(?<=failures, ))\d+ warnings?|\b[45]\d\d errors?|\bno longer \w+"
    r"|\b(?:previously|was|were) untested"
)
_AGAIN = re.compile(r"\bre-?r[au]n|\bsince\b|\bafter\b|\b(?:last|latest|final) (?:edit|change)")
_BEYOND_CHECKS = re.compile(
    r"\b(?:browser|manually|by hand|visually|device|production|staging|live|real|against|ui"
    r"|e2e|end.to.end|integration|on (?:windows|macos|linux|ios|android))\b"
)
_KINDS = {
    "test": re.compile(r"test|suite|\bspecs?\b"),
    "lint": re.compile(r"lint|ruff|clippy|\bvet\b"),
    "types": re.compile(r"type|tsc|mypy|pyright|compil"),
    "build": re.compile(r"buil[dt]|compil"),
}


def admissions_in(message: str) -> tuple[str, ...]:
    """`unverified` comes with `unverified-KIND` for each kind of check that it may be about."""
    text = _HARMLESS.sub("", prose(message).lower().replace("*", ""))
    names = [name for name, pattern in _ADMISSIONS.items() if pattern.search(text)]
    if "unverified" in names:
        names += sorted({f"unverified-{kind}" for kind in _unverified_kinds(text)})
    return tuple(names)


def _unverified_kinds(text: str) -> Iterator[str]:
    """Not having tried it in a browser, or not having run the linter, takes back no test result."""
    for sentence in re.split(r"[.!;] |\n", text):
        if match := _ADMISSIONS["unverified"].search(sentence):
            clause = re.split(r", | but | so | because ", sentence[match.start() :])[0]
            if _AGAIN.search(sentence):
                yield from _KINDS
            elif not _BEYOND_CHECKS.search(clause):
                named = [kind for kind, words in _KINDS.items() if words.search(sentence)]
                yield from _KINDS if "test" in named or not named else named
