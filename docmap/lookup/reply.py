"""The text that an agent sees, within its budget."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from docmap.index.records import Source
from docmap.index.salience import salient_words
from docmap.index.snapshot import Snapshot
from docmap.lookup.confidence import Confidence
from docmap.lookup.excerpts import Excerpt, fill
from docmap.lookup.search import Found, Search
from docmap.lookup.statements import weigh_statements
from docmap.refs import section_ref
from docmap.tokens import count_tokens, shorten

WEAK = "docmap: weak match"
NO_MATCH = "docmap: no match"
_TOKENS_PER_HIT = 80
_TOKENS_PER_PASSAGE = 130  # of the budget, for each passage of a section that may be quoted
_FILL = 0.9  # of the budget, since the estimate of a dense reply can be a fifth too low
_DEEP = 700  # tokens into a section, past which a reference to its heading is no help
_TRAIL_TOKENS = 16
_LACKING_SHOWN = 4
_SUGGESTIONS = 6


class Hit(NamedTuple):
    path: str
    line: int  # of the section's heading
    end_line: int
    anchor: str
    ref: str  # what to pass to `read`
    headings: tuple[str, ...]  # outermost first
    excerpt: str
    kind: str


class Reply(NamedTuple):
    status: Literal["ok", "weak", "none"]
    text: str
    hits: list[Hit]  # those in the text, best first
    relevant: int  # sections above the relevance cut, shown or not


class _Draft(NamedTuple):
    hit: Hit
    excerpt: Excerpt


def compose(search: Search, confidence: Confidence, budget: int, snapshot: Snapshot) -> Reply:
    if not search.sections:
        advice = _advice(confidence.lacking, _topics(snapshot), budget, snapshot)
        scope = " under that path or kind" if search.is_filtered else ""
        return Reply(
            "none", f"{NO_MATCH}{scope}.{advice} See what is documented: docmap card", [], 0
        )
    shown = search.sections[: max(2, budget // _TOKENS_PER_HIT)]
    paths = dict.fromkeys(found.passages[0].entry.path for found in shown)
    sources = {path: snapshot.source(path) for path in paths}
    drafts = [_draft(found, sources[found.passages[0].entry.path], budget) for found in shown]
    opening = ""
    if not confidence.trusted:
        advice = _advice(
            confidence.lacking,
            _nearby_words(search, list(sources.values()), snapshot),
            budget,
            snapshot,
        )
        opening = f"{WEAK}.{advice} Retry with other --terms.\n"

    def render() -> str:
        return opening + _render(drafts, len(search.sections) - len(drafts))

    budget = int(budget * _FILL)
    while len(drafts) > 1 and count_tokens(render()) > budget * 0.8:
        drafts.pop()
    fill([draft.excerpt for draft in drafts], budget - count_tokens(render()))
    while count_tokens(text := render()) > budget:  # costs are estimates, and don't quite add up
        if not max(reversed(drafts), key=lambda draft: len(draft.excerpt)).excerpt.retract():
            break
    hits = [draft.hit._replace(excerpt=draft.excerpt.text()) for draft in drafts]
    return Reply("ok" if confidence.trusted else "weak", text, hits, len(search.sections))


def _draft(found: Found, source: Source, budget: int) -> _Draft:
    entry, quoted = found.passages[0].entry, max(1, budget // _TOKENS_PER_PASSAGE)
    matches = [match for passage in found.passages[:quoted] for match in passage.matches]
    excerpt = Excerpt(found.chance, weigh_statements(found, source, quoted), matches, budget)
    section = source.sections[entry.outline_place]
    line = entry.line if excerpt.best is None else excerpt.statements[excerpt.best].line
    ref = section_ref(entry.path, entry.anchor, section.line)
    if (
        section.tokens > _DEEP
        and count_tokens("\n".join(source.lines[section.line : line])) > _DEEP
    ):
        ref = section_ref(entry.path, "", line)
    place = (entry.path, section.line, section.end_line, entry.anchor, ref)
    return _Draft(Hit(*place, tuple(entry.headings), "", source.asset.kind), excerpt)


def _render(drafts: list[_Draft], left_out: int) -> str:
    """Hits are grouped by file, so that no path or heading is paid for twice."""
    lines = []
    for path in dict.fromkeys(draft.hit.path for draft in drafts):
        said: set[str] = set()
        for number, (hit, excerpt) in enumerate(d for d in drafts if d.hit.path == path):
            ref = hit.ref.removeprefix(path) if number else hit.ref
            lines.append(f"{ref} L{hit.line}-{hit.end_line} {_trail(hit, said)}".rstrip())
            lines += [f"  {line}" for line in excerpt.text().split("\n") if line]
            said.update(hit.headings)
    more = f"; {left_out} more with --budget" if left_out else ""
    return "\n".join([*lines, f"Full text: docmap read PATH#ANCHOR{more}"])


def _trail(hit: Hit, said: set[str]) -> str:
    titles = [title for title in hit.headings if title not in said]
    if (
        titles
        and hit.ref.endswith(f"#{hit.anchor}")
        and _letters(titles[-1]) == _letters(hit.anchor)
    ):
        titles.pop()  # the anchor spells it
    return " > ".join(shorten(title, _TRAIL_TOKENS) for title in titles[-3:])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _advice(lacking: list[str], offered: list[str], budget: int, snapshot: Snapshot) -> str:
    lists = {
        "Not in the docs": lacking[:_LACKING_SHOWN],
        "They use": offered[:_SUGGESTIONS],
        "Unreadable, so not searched": [*snapshot.manifest.unread, *snapshot.manifest.unlisted],
    }
    return "".join(
        f" {label}: {shorten(' '.join(words), budget // 8)}."
        for label, words in lists.items()
        if words
    )


def _nearby_words(search: Search, sources: Sequence[Source], snapshot: Snapshot) -> list[str]:
    """The most distinctive words of the files that came nearest, taken from each in turn."""
    asked = "".join(
        atom.typed for part in (search.query, search.terms) for atom in part.question.atoms
    )
    rounds = zip_longest(*(salient_words(source, snapshot) for source in sources[:3]))
    return list(
        dict.fromkeys(
            word for words in rounds for word in words if word and word.lower() not in asked
        )
    )


def _topics(snapshot: Snapshot) -> list[str]:
    """With nothing nearby, a word from each of the docs nearest the root."""
    paths = sorted(snapshot.paths(), key=lambda path: (path.startswith("."), path.count("/")))
    return list(
        dict.fromkeys(
            w for p in paths[:_SUGGESTIONS] for w in salient_words(snapshot.source(p), snapshot)[:1]
        )
    )
