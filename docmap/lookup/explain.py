"""Why each hit ranks where it does."""

from docmap.lookup.answering import Answer
from docmap.lookup.matching import Match
from docmap.lookup.search import Search
from docmap.lookup.weights import SIGNAL
from docmap.refs import section_ref

_MATCHES_SHOWN = 8
_NOTABLE = 0.05


def explain(answer: Answer) -> str:
    search, confidence = answer.search, answer.confidence
    words = search.query.words + search.terms.words
    lines = ["words: " + " ".join(f"({w.typed})" if w.role == "filler" else w.typed for w in words)]
    for place, found in enumerate(search.sections, 1):
        best = found.passages[0]
        ref = section_ref(best.passage.path, best.passage.anchor, best.passage.section_line)
        lines.append(f"{place}. {ref}  score {best.score:.2f}, chance {found.chance:.0%}")
        if not best.signals:
            lines.append("   a subsection of the first hit")
            continue
        lines.append(f"   signals: {_contributions(best.signals, SIGNAL)}")
        strongest = {match.group: match for match in best.matches}.values()
        for match in sorted(strongest, key=lambda match: -match.term.weight)[:_MATCHES_SHOWN]:
            lines.append(f"   {_describe(match, search)}")
    if confidence.signals:
        reasons = _contributions(confidence.signals, confidence.weights)
        lines.append(f"trust {confidence.log_odds:+.2f}: {reasons}")
    return "\n".join(lines)


def _contributions(signals: dict[str, float], weights: dict[str, float]) -> str:
    parts = [(weights.get(name, 0) * value, name) for name, value in signals.items()]
    notable = [(part, name) for part, name in sorted(parts, reverse=True) if abs(part) >= _NOTABLE]
    return ", ".join(f"{name.replace('_', ' ')} {part:+.2f}" for part, name in notable)


def _describe(match: Match, search: Search) -> str:
    term, group = match.term, search.groups[match.group]
    origin = (search.terms if group.from_terms else search.query).phrases.get(group.span, "")
    found, kind = term.needle.strip(), term.kind.replace("_", " ")
    if origin and origin != found:
        kind += f" for {origin}"
    counts = {"heading": match.head, "trail": match.trail, "body": len(match.body)}
    where = ", ".join(f"{field} ×{count}" for field, count in counts.items() if count)
    return f"{term.weight:5.1f} {found} ({kind}): {where}"
