"""Following work from the checkout in which it was done to the one that it was merged into."""

from done_gate._changes.drift import Difference
from done_gate._paths import relative
from done_gate._receipt.parts import Parts


def where_it_is_now(differences: list[Difference], parts: Parts) -> list[Difference]:
    """Without the files that were merged elsewhere, or whose checkout is gone.

    What such a merge brought in is the session's own work, though no longer its plain edit.
    """
    merged = {_name(each, parts): each for each in differences if each.by == "git"}
    if not merged and not parts.gone:
        return differences
    arrived = set()
    kept = []
    for each in differences:
        # A transcript does not name the files that a merge brings in.
        twin = merged.get(_name(each, parts)) or merged.get("")
        checkout = parts.of(each.path).checkout
        is_elsewhere = twin and parts.of(twin.path).checkout != checkout
        if twin and is_elsewhere and each.is_own and twin.place > each.place:
            arrived.add(twin)
        elif checkout not in parts.gone:
            kept.append(each)
    return [each._replace(by="tool") if each in arrived else each for each in kept]


def _name(difference: Difference, parts: Parts) -> str:
    return relative(difference.path, parts.of(difference.path).checkout)
