"""Why each hit ranks where it does."""

from docmap.lookup.confidence import Confidence
from docmap.lookup.matching import Match
from docmap.lookup.search import Search
from docmap.lookup.weights import SIGNAL
from docmap.refs import section_ref

_MATCHES_SHOWN = 8
_NOTABLE = 0.05


def explain(search: Search, confidence: Confidence) -> str:
    words = search.query.question.words + search.terms.question.words
    lines = ["words: " + " ".join(f"({w.typed})" if w.role == "filler" else w.typed for w in words)]
    for place, found in enumerate(search.sections, 1):
        best = found.passages[0]
        ref = section_ref(best.entry.path, best.entry.anchor, best.entry.section_line)
        strongest = {match.clue: match for match in best.matches}
        lines += [
            f"{place}. {ref}  score {best.score:.2f}, chance {found.chance:.0%}",
            f"   signals: {_contributions(best.signals, SIGNAL)}",
            *(
                f"   {_describe(match, search)}"
                for match in sorted(strongest.values(), key=lambda m: -m.probe.weight)[
                    :_MATCHES_SHOWN
                ]
            ),
        ]
    if confidence.signals:
        reasons = _contributions(confidence.signals, confidence.weights)
        lines.append(f"trust {confidence.log_odds:+.2f}: {reasons}")
    return "\n".join(lines)


def _contributions(signals: dict[str, float], weights: dict[str, float]) -> str:
    parts = sorted(
        ((weights.get(name, 0) * value, name) for name, value in signals.items()), reverse=True
    )
    return ", ".join(f"{name} {part:+.2f}" for part, name in parts if abs(part) >= _NOTABLE)


def _describe(match: Match, search: Search) -> str:
    probe = match.probe
    question = (search.terms if "from terms" in probe.traits else search.query).question
    origin = question.phrases.get(search.clues[match.clue].span, "")
    found = probe.needle.strip()
    kind = next(iter(probe.traits)) + (f" for {origin}" if origin and origin != found else "")
    counts = {"heading": match.head, "trail": match.trail, "body": len(match.body)}
    where = ", ".join(f"{field} ×{count}" for field, count in counts.items() if count)
    return f"{probe.weight:5.1f} {found} ({kind}): {where}"
