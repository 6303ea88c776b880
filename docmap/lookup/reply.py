"""The text that an agent sees, within its budget."""

from typing import Literal, NamedTuple

from docmap.config import LOOKUP_TOKENS
from docmap.index.records import Passage
from docmap.lookup.answering import Answer
from docmap.lookup.excerpts import GAP, Excerpt
from docmap.lookup.lacking import lacking_words
from docmap.lookup.notices import opening
from docmap.lookup.search import FoundSection
from docmap.lookup.selection import Source, choose
from docmap.lookup.statements import SectionText, load_statements
from docmap.refs import section_ref
from docmap.tokens import count_tokens, shorten

_FILL = 0.96  # of the budget, since the estimate of a dense reply can be too low
_TOKENS_PER_HIT = 80  # of the budget
_TOKENS_PER_FURTHER_HIT = 40  # of what a budget has over the default
_MOST_FOR_REFERENCES = 0.45  # of the budget
_NEAREST = 2  # hits that a reply points to when the docs lack what was asked for
_WORTH_QUOTING = 0.015  # a hit's chance, at the default budget
_HOPELESS_CHANCE = 0.05  # that any hit of a hopeless reply answers
_DEEP = 700  # tokens into a section, past which a reference to its heading is no help
_TITLE_TOKENS = 16
_LONG_ANCHOR = 22  # tokens; a line number and a shortened title cost less
_VAGUE_TITLE = 5  # tokens
_NO_TEXT = SectionText([], reaches_end=False)


class Hit(NamedTuple):
    path: str
    line: int  # of the section's heading
    end_line: int
    anchor: str
    ref: str  # what to pass to `read`
    headings: tuple[str, ...]  # outermost first
    excerpt: str  # empty if the reply only points to it
    kind: str
    in_full: bool  # the excerpt is all that the section says
    standing: str  # "superseded", "deprecated", "archived" or "plan"; empty if it is current
    successor: str  # what replaces it, if it says so


class Reply(NamedTuple):
    status: Literal["ok", "weak", "none"]
    text: str
    hits: list[Hit]  # those in the text, best first
    relevant: int  # sections above the relevance cut, shown or not


class _Draft(NamedTuple):
    found: FoundSection
    excerpt: Excerpt


def compose(answer: Answer, budget: int) -> Reply:
    sections, confidence = answer.search.sections, answer.confidence
    lacking = lacking_words(confidence.keywords, answer.search.lookup, answer.snapshot)
    first_line = opening(answer, lacking, budget)
    if not sections:
        return Reply("none", first_line, [], 0)
    if lacking and confidence.futile:
        text, drafts = _only_pointers(answer, first_line, budget)
    else:
        hits = _NEAREST if lacking and confidence.hopeless else _most_hits(budget)
        text, drafts = _with_quotes(answer, first_line, hits, budget)
    status: Literal["ok", "weak"] = "ok" if confidence.trusted else "weak"
    return Reply(status, text, list(map(_hit, drafts)), len(sections))


def unquoted_hit(found: FoundSection) -> Hit:
    return _hit(_Draft(found, Excerpt(_NO_TEXT, [])))


def _only_pointers(answer: Answer, first_line: str, budget: int) -> tuple[str, list[_Draft]]:
    """If the docs lack what was asked for, quoting the nearest they have would only cost tokens."""
    first_line += " Nearest other topics:"
    drafts = [_Draft(found, Excerpt(_NO_TEXT, [])) for found in answer.search.sections[:_NEAREST]]
    if count_tokens(_render(first_line, drafts, 0)) > budget * _FILL:
        drafts = drafts[:1]
    return shorten(_render(first_line, drafts, 0), budget), drafts


def _with_quotes(
    answer: Answer, first_line: str, hits: int, budget: int
) -> tuple[str, list[_Draft]]:
    sections, limit = answer.search.sections, int(budget * _FILL)
    drafts = [_draft(found, budget, answer) for found in sections[:hits]]

    def render() -> str:
        return _render(first_line, drafts, left_out=len(sections) - len(drafts))

    most = count_tokens(first_line) + _MOST_FOR_REFERENCES * budget
    while len(drafts) > 1 and count_tokens(render()) > most:
        del drafts[-max(1, len(drafts) // 20) :]
    room = limit - count_tokens(render())
    doubt = _HOPELESS_CHANCE if answer.confidence.hopeless else 1
    sources = [Source(draft.found.chance * doubt, draft.excerpt) for draft in drafts]
    # The costs of the pieces do not quite add up to that of the whole, so it may take another try.
    for _ in range(5):
        choose(sources, room, budget)
        if (excess := count_tokens(text := render()) - limit) <= 0:
            return text, drafts
        room -= excess + 2
        for draft in drafts:
            draft.excerpt.shown.clear()
    return shorten(render(), budget), drafts


def _most_hits(budget: int) -> int:
    usual = min(budget, LOOKUP_TOKENS) // _TOKENS_PER_HIT
    return max(2, usual + max(0, budget - LOOKUP_TOKENS) // _TOKENS_PER_FURTHER_HIT)


def _draft(found: FoundSection, budget: int, answer: Answer) -> _Draft:
    loaded = _NO_TEXT
    is_best = found is answer.search.sections[0]
    if is_best or found.chance >= _WORTH_QUOTING * (LOOKUP_TOKENS / budget) ** 2:
        loaded = load_statements(found, answer.search.lookup, answer.snapshot)
    return _Draft(found, Excerpt(loaded, [m for one in found.passages[:3] for m in one.matches]))


def _hit(draft: _Draft) -> Hit:
    passage, excerpt = draft.found.best, draft.excerpt
    return Hit(
        path=passage.path,
        line=passage.section_line,
        end_line=passage.section_end_line,
        anchor=passage.anchor,
        ref=_ref(draft),
        headings=tuple(passage.headings),
        excerpt="\n".join(excerpt.lines(with_numbers=False)),
        kind=passage.kind,
        in_full=bool(excerpt.shown) and excerpt.is_full,
        standing=passage.standing,
        successor=passage.successor,
    )


def _ref(draft: _Draft) -> str:
    """A hit deep in a long section goes by its line."""
    passage, quotables = draft.found.best, draft.excerpt.quotables
    if passage.section_tokens * passage.part / passage.parts > _DEEP:
        best = max(quotables, key=lambda quotable: quotable.chance, default=None)
        line = best.statement.line if best else passage.line
        if line > passage.section_line:
            return section_ref(passage.path, "", line)
    anchor = passage.anchor if count_tokens(passage.anchor) <= _LONG_ANCHOR else ""
    return section_ref(passage.path, anchor, passage.section_line)


def _render(first_line: str, drafts: list[_Draft], left_out: int) -> str:
    lines = [first_line] if first_line else []
    said: set[tuple[str, str]] = set()  # a file's headings are given only once
    for draft in drafts:
        passage, excerpt, ref = draft.found.best, draft.excerpt, _ref(draft)
        # The path stands for the doc's title, unless that is the hit's own heading.
        headings = passage.headings
        if len(headings) > 1 and headings[0] == passage.title:
            headings = headings[1:]
        titles = [title for title in headings if (passage.path, title) not in said]
        said.update((passage.path, title) for title in passage.headings)
        parts = [ref]
        quoted = excerpt.lines(with_numbers=True)
        if quoted and (draft is drafts[0] or not quoted[0].startswith(GAP)):
            parts.append(f"L{passage.section_line}-{passage.section_end_line}")
        # The heading above may say which version is meant, and "Rollback" means little alone.
        is_vague = bool(titles) and count_tokens(titles[-1]) <= _VAGUE_TITLE
        with_parent = quoted and (is_vague or draft is drafts[0])
        parts.append(_trail(passage, titles, ref, 2 if with_parent else 1))
        if notes := _notes(passage, bool(excerpt.shown) and excerpt.is_full):
            parts.append(f"[{notes}]")
        lines.append(" ".join(filter(None, parts)))
        lines += [f"  {line}" for line in quoted]
    if left_out:
        lines.append(f"{left_out} more with --budget")
    return "\n".join(lines)


def _notes(passage: Passage, in_full: bool) -> str:
    standing: str = passage.standing
    if standing == "plan":
        standing = "a plan"
    elif passage.successor:
        standing += f"; now {shorten(passage.successor, 40)}"
    whole = "in full but for its subsections" if passage.has_subsections else "in full"
    return ", ".join(filter(None, [standing, whole if in_full else ""]))


def _trail(passage: Passage, titles: list[str], ref: str, count: int) -> str:
    """The nearest headings that the reference does not spell out itself."""
    if titles and ref.endswith(f"#{passage.anchor}"):
        title, anchor = _letters(titles[-1]), _letters(passage.anchor)
        if title == anchor.rstrip("0123456789") or title == anchor:
            titles = titles[:-1] if count > 1 else []
    return " > ".join(shorten(title, _TITLE_TOKENS) for title in titles[-count:])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
