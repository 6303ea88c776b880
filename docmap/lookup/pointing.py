"""Whether the docs clearly speak to a prompt that nobody asked to have looked up."""

import re
from math import log

from docmap.lookup.answering import Answer
from docmap.lookup.search import FoundSection
from docmap.lookup.weights import TABLES, weighted_sum

POINTERS = 3
_MANY_KEYWORDS = 8
# A chore is about what is on the screen, and points at it. A task or a question names its subject.
_ABOUT_THE_CONVERSATION = (
    r"(?i)\b(you|your|again|last|previous|above|instead|this one|that one|those|these|line \d+)\b"
    r"|你|刚|上面|上一|前面|这[几两三]?[行处句段]|那[几两三]?[行处句段]|第 ?\d+ ?行"
)


def pointed_sections(answer: Answer) -> list[FoundSection]:
    """None, unless one of them is likely the one."""
    if not answer.confidence.signals or weighted_sum(TABLES["point"], signals(answer)) <= 0:
        return []
    return candidates(answer)


def candidates(answer: Answer) -> list[FoundSection]:
    """The root's instruction files are before the agent already."""
    sections = [
        found
        for found in answer.search.sections
        if found.best.kind != "instructions" or "/" in found.best.path
    ]
    return sections[:POINTERS]


def signals(answer: Answer) -> dict[str, float]:
    confidence, prompt = answer.confidence, answer.search.lookup.query
    keywords = confidence.keywords.of_query
    met = [keyword for keyword in keywords if keyword.met]
    return confidence.signals | {
        "chance_of_pointers": sum(found.chance for found in candidates(answer)),
        "keywords": log(1 + min(len(keywords), _MANY_KEYWORDS)),
        "all_met": len(met) == len(keywords),
        "rarest_met": max((keyword.weight * keyword.met for keyword in met), default=0),
        "weight_met": log(0.2 + sum(keyword.weight * keyword.met for keyword in met)),
        "technical_met": log(1 + sum(one.is_technical or one.is_name for one in met)),
        "about_the_conversation": min(2, len(re.findall(_ABOUT_THE_CONVERSATION, prompt))),
    }
