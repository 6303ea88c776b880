"""A section's statements, each with its chance of holding the answer."""

from math import exp, log
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.lookup.answer_types import type_signals, types_asked_for
from docmap.lookup.matching import Match, coverage
from docmap.lookup.search import FoundSection, Lookup
from docmap.lookup.weights import STATEMENT, weighted_sum
from docmap.scan.document import Block, Statement
from docmap.tokens import count_tokens

_TOKENS_PER_PASSAGE = 80  # of the budget, for each passage of a section that may be quoted
_UNMATCHED_PASSAGE = -3  # the score of a passage that was no candidate, below the section's best


class Quotable(NamedTuple):
    statement: Statement
    block: Block
    opens_block: bool
    after_gap: bool  # some of the section is missing right before it
    tokens: int
    signals: dict[str, float]
    chance: float = 0


class SectionText(NamedTuple):
    """A section's statements; or if it is long, those of the passages that matched best."""

    quotables: list[Quotable]  # in the order of the source
    reaches_end: bool  # of the section


def load_statements(found: FoundSection, lookup: Lookup, snapshot: Snapshot) -> SectionText:
    best, count = found.passages[0], max(1, lookup.budget // _TOKENS_PER_PASSAGE)
    scores = {one.passage.part: one.score - best.score for one in found.passages}
    parts = sorted(list(scores)[:count])
    if best.passage.parts <= count:
        parts = list(range(best.passage.parts))
    matches = list(
        {m.term.needle: m for one in found.passages[:count] for m in one.matches}.values()
    )
    quotables: list[Quotable] = []
    for part in parts:
        blocks = snapshot.blocks(best.passage.path, best.passage.section_number, part)
        after_gap = part > 0 and part - 1 not in parts
        quotables += _quotables(blocks, after_gap, scores.get(part, _UNMATCHED_PASSAGE))
    _add_signals(quotables, matches)
    asked_for = types_asked_for(lookup.query)
    for quotable in quotables:
        quotable.signals.update(type_signals(asked_for, quotable.statement))
    reaches_end = parts[-1] == best.passage.parts - 1 and not best.passage.has_include
    return SectionText(_with_chances(quotables), reaches_end)


def _quotables(blocks: list[Block], after_gap: bool, passage_score: float) -> list[Quotable]:
    quotables: list[Quotable] = []
    for block in blocks:
        for number, statement in enumerate(block.statements):
            tokens = count_tokens(statement.text)
            signals = {
                "opens_block": number == 0,
                "code": block.kind == "code",
                "row": block.kind == "table",
                "item": block.kind == "item",
                "summary": block.kind == "summary",
                "leads_in": statement.leads_in,
                "length": log(1 + min(tokens, 100)),
                "length_of_block": log(len(block.statements)),
                "passage": passage_score,
            }
            is_first = after_gap and not quotables
            quotables.append(Quotable(statement, block, number == 0, is_first, tokens, signals))
    return quotables


def _add_signals(quotables: list[Quotable], matches: list[Match]) -> None:
    """How well each statement matches, and its neighbours."""
    held = [[m for m in matches if m.term.needle in q.statement.terms] for q in quotables]
    scores = list(map(coverage, held))
    scale = max(scores, default=0) + max(match.term.weight for match in matches)
    # A word that the headings have, or that every other statement has, tells none of them apart.
    named = {match.group for match in matches if match.head or match.trail}
    spread: dict[int, int] = {}
    for found in held:
        for group in {match.group for match in found}:
            spread[group] = spread.get(group, 0) + 1
    in_block: dict[int, list[Match]] = {}
    for quotable, found in zip(quotables, held, strict=True):
        in_block.setdefault(id(quotable.block), []).extend(found)
    block_scores = {block: coverage(found) for block, found in in_block.items()}
    for place, (quotable, found) in enumerate(zip(quotables, held, strict=True)):
        weights = {match.group: match.term.weight for match in found}
        quotable.signals.update(
            match=scores[place] / scale,
            new_match=coverage(match for match in found if match.group not in named) / scale,
            rare_match=sum(weight / spread[group] for group, weight in weights.items()) / scale,
            no_match=not found,
            match_before=scores[place - 1] / scale if place else 0,
            match_after=sum(scores[place + 1 : place + 2]) / scale,
            match_in_block=block_scores[id(quotable.block)] / scale,
            place=log(1 + place),
        )


def _with_chances(quotables: list[Quotable]) -> list[Quotable]:
    odds = [exp(weighted_sum(STATEMENT, quotable.signals)) for quotable in quotables]
    total = sum(odds)
    return [q._replace(chance=share / total) for q, share in zip(quotables, odds, strict=True)]
