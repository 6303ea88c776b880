"""The text that an agent sees, within its budget."""

from typing import Literal, NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.lookup.advice import no_match, weak_match
from docmap.lookup.confidence import Confidence
from docmap.lookup.excerpts import Excerpt, fill
from docmap.lookup.search import Found, Search
from docmap.lookup.statements import weigh_statements
from docmap.refs import section_ref
from docmap.tokens import count_tokens, shorten

_TOKENS_PER_HIT = 80
_TOKENS_PER_PASSAGE = 130  # of the budget, for each passage of a section that may be quoted
_FILL = 0.9  # of the budget, since the estimate of a dense reply can be a fifth too low
_DEEP = 700  # tokens into a section, past which a reference to its heading is no help
_TRAIL_TOKENS = 16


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
        return Reply("none", no_match(search, confidence.lacking, budget, snapshot), [], 0)
    shown = search.sections[: max(2, budget // _TOKENS_PER_HIT)]
    drafts = [_draft(found, budget, snapshot) for found in shown]
    opening = ""
    if not confidence.trusted:
        opening = weak_match(search, confidence.lacking, budget, snapshot) + "\n"

    def render() -> str:
        return opening + _render(drafts, len(search.sections) - len(drafts))

    budget = int(budget * _FILL)
    while len(drafts) > 1 and count_tokens(render()) > budget * 0.8:
        drafts.pop()
    fill([draft.excerpt for draft in drafts], budget - count_tokens(render()))
    # The costs of the pieces don't quite add up to that of the whole.
    while (excess := count_tokens(text := render()) - budget) > 0:
        if not max((draft.excerpt for draft in reversed(drafts)), key=len).shrink(excess):
            break
    hits = [draft.hit._replace(excerpt=draft.excerpt.text()) for draft in drafts]
    return Reply("ok" if confidence.trusted else "weak", text, hits, len(search.sections))


def _draft(found: Found, budget: int, snapshot: Snapshot) -> _Draft:
    entry, quoted = found.passages[0].entry, max(1, budget // _TOKENS_PER_PASSAGE)
    source = snapshot.source(entry.path)
    matches = [match for passage in found.passages[:quoted] for match in passage.matches]
    excerpt = Excerpt(found.chance, weigh_statements(found, source, quoted), matches, budget)
    section = source.sections[entry.outline_place]
    line = entry.line if excerpt.best is None else excerpt.statements[excerpt.best].line
    ref = section_ref(entry.path, entry.anchor, section.line)
    if count_tokens("\n".join(source.lines[section.line : line])) > _DEEP:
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
