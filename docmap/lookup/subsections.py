"""Adding the subsections of a best hit that only introduces them."""

from docmap.index.snapshot import Snapshot
from docmap.lookup.ranking import Scored

_INTRODUCTION = 100  # tokens; a longer section has something of its own to say
_MOST = 2
SHARE = 0.15  # of the introduction's chance, for each of them


def introduced_by(best: Scored, snapshot: Snapshot) -> list[Scored]:
    """They may use none of the question's words, since the introduction has named their topic."""
    parent = best.passage
    if not parent.has_subsections or parent.section_tokens > _INTRODUCTION:
        return []
    found = []
    for number in range(parent.section_number + 1, parent.section_number + 1 + _MOST):
        passage = snapshot.passage(parent.path, number, 0)
        if passage is None or len(passage.headings) <= len(parent.headings):
            break
        found.append(Scored(best.score, passage, best.matches, {}, {}))
    return found
