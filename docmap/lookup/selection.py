"""Spending a reply's tokens where the answer is likeliest, and only as far as is worthwhile."""

from typing import NamedTuple

from docmap.config import LOOKUP_TOKENS
from docmap.lookup.excerpts import Excerpt
from docmap.lookup.units import Unit, units_of

# A token is spent only if it adds at least this to the chance that the reply holds the answer.
_WORTHWHILE = 0.00035
_DOUBT = 0.65  # below 1, the runners-up get more than their chances alone would earn
_WHOLE_SECTION = 1.5  # it is worth more than its parts, since any gap tempts an agent to read it
_RANGE_TOKENS = 6  # for the lines of a section, which are given once it is quoted
_SHORT_SECTION = 130  # tokens; the best hit is shown in full if it is no longer
_SMALL_REST = 45  # tokens; so little is not left out of a section, list or table that is quoted
_LONGEST_STATEMENT = 0.55  # of the budget
_SHORTEST_ABRIDGED = 12  # tokens


class Source(NamedTuple):
    """A hit that may be quoted."""

    chance: float
    excerpt: Excerpt


class _Offer(NamedTuple):
    source: Source
    unit: Unit
    worth: float = 1  # a factor on its chance

    @property
    def places(self) -> list[int]:
        return self.source.excerpt.with_small_gaps([*self.unit.lead_in, *self.unit.own])

    def terms(self) -> tuple[float, int]:
        """What it would add to the reply's chance now, and for how many tokens."""
        excerpt, places = self.source.excerpt, self.places
        chance = self.worth * self.source.chance**_DOUBT * excerpt.chance(places)
        return chance, excerpt.cost(places) + (0 if excerpt.shown else _RANGE_TOKENS)

    def chance_per_token(self) -> float:
        chance, cost = self.terms()
        return chance / max(1, cost)


def choose(sources: list[Source], room: int, budget: int) -> None:
    """Fill the excerpts with about `room` tokens. `sources` come best first."""
    offers = [
        _Offer(source, unit)
        for source in sources
        for unit in units_of(source.excerpt.quotables, budget)
        if _says_something(unit, source.excerpt)
    ]
    if not offers:
        return
    room -= _lead(offers, room, budget)
    offers += filter(None, map(_whole_section, sources))
    worthwhile = _WORTHWHILE * (LOOKUP_TOKENS / budget) ** 2
    taken = []
    for offer in sorted(offers, key=_Offer.chance_per_token, reverse=True):
        chance, cost = offer.terms()
        if 0 < cost <= room and chance >= worthwhile * cost:
            offer.source.excerpt.show(offer.places)
            room -= cost
            taken.append(offer)
    for source in (source for source in sources if source.excerpt.shown):
        structures = [offer.unit.structure for offer in taken if offer.source is source]
        whole = range(len(source.excerpt.quotables))
        for span in [*structures, whole]:
            room -= _complete(source.excerpt, span, min(room, _SMALL_REST))


def _whole_section(source: Source) -> _Offer | None:
    quotables = source.excerpt.quotables
    first = sum(quotable.block.kind == "summary" for quotable in quotables)
    if not (whole := range(first, len(quotables))):
        return None
    return _Offer(source, Unit(whole, range(0), whole), _WHOLE_SECTION)


def _lead(offers: list[_Offer], room: int, budget: int) -> int:
    """Quote the best hit's likeliest unit, whatever it costs. Returns that cost."""
    source = offers[0].source
    excerpt = source.excerpt
    short = _SHORT_SECTION + max(0, budget - LOOKUP_TOKENS) // 2
    if cost := _complete(excerpt, range(len(excerpt.quotables)), min(room, short)):
        return cost + _RANGE_TOKENS
    best = max(
        (offer for offer in offers if offer.source is source), key=lambda offer: offer.terms()[0]
    )
    longest = min(room, int(budget * _LONGEST_STATEMENT))
    if (cost := best.terms()[1]) <= longest or (cost <= room and len(best.unit.own) > 1):
        excerpt.show(best.places)
        return cost
    place = max(best.unit.own, key=lambda place: excerpt.quotables[place].chance)
    overhead = excerpt.cost([place]) - excerpt.quotables[place].tokens + _RANGE_TOKENS
    tokens = max(_SHORTEST_ABRIDGED, min(longest - overhead, excerpt.quotables[place].tokens))
    excerpt.show_abridged(place, tokens)
    return tokens + overhead


def _complete(excerpt: Excerpt, span: range, room: int) -> int:
    """Show all of `span` if that fits, but for a lead-in to what is not shown. Returns the cost."""
    places = [
        n for n in span if n not in excerpt.shown and excerpt.quotables[n].block.kind != "summary"
    ]
    if span.stop < len(excerpt.quotables) and span.stop not in excerpt.shown:
        places = [n for n in places if n != span[-1] or not excerpt.quotables[n].statement.leads_in]
    if not places or (cost := excerpt.cost(places)) > room:
        return 0
    excerpt.show(places)
    return cost


def _says_something(unit: Unit, excerpt: Excerpt) -> bool:
    """A lead-in is quoted only with what it introduces, and a summary only if it matches."""
    quotables = [excerpt.quotables[place] for place in unit.own]
    if len(quotables) == len(excerpt.quotables):
        return True
    if quotables[0].block.kind == "summary":
        return any(excerpt.has_match(quotable) for quotable in quotables)
    text = "".join(quotable.statement.text for quotable in quotables)
    first = quotables[0]
    is_bare_lead_in = len(quotables) == 1 and first.tokens < 12 and first.statement.leads_in
    return not is_bare_lead_in and any(map(str.isalpha, text))
