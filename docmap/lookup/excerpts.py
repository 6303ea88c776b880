"""What is quoted from one section, and how it is laid out with every gap marked."""

import re
from collections.abc import Iterable

from docmap.index.terms import analyse
from docmap.lookup.matching import Match, coverage
from docmap.lookup.statements import Quotable, SectionText
from docmap.scan.sentences import joined
from docmap.scan.tables import first_cell
from docmap.tokens import count_tokens, shorten

GAP = "…"
_GAP_TOKENS = 4  # for the mark and the line number that follow a gap
_SMALL_GAP = 18  # tokens
_COLUMN_TOKENS = 50  # the most that a table's header may take
_CLAUSE = r"[^,，;:：、|]{1,120}(?:[,，;:：、|]+|\S{0,40})"


class Excerpt:
    """The statements chosen from one section. A `place` is an index into `quotables`."""

    def __init__(self, loaded: SectionText, matches: list[Match]) -> None:
        self.quotables = loaded.quotables
        self.shown: dict[int, str] = {}
        self._reaches_end = loaded.reaches_end
        self._matches = matches

    @property
    def is_full(self) -> bool:
        """Whether it is all that the section says."""
        return self._reaches_end and all(
            not quotable.after_gap and self.shown.get(place) == quotable.statement.text
            for place, quotable in enumerate(self.quotables)
            if quotable.block.kind != "summary"
        )

    def has_match(self, quotable: Quotable) -> bool:
        return any(match.term.needle in quotable.statement.terms for match in self._matches)

    def cost(self, places: Iterable[int]) -> int:
        """About how many more tokens it would take to show these too."""
        new = [place for place in places if place not in self.shown]
        present = {*self.shown, *new}
        headers = {self.quotables[place].block.columns for place in new}
        headers -= {self.quotables[place].block.columns for place in self.shown}
        gaps = sum(place - 1 not in present and place + 1 not in self.shown for place in new)
        return (
            sum(self.quotables[place].tokens + 1 for place in new)
            + sum(min(count_tokens(header), _COLUMN_TOKENS) + 1 for header in headers if header)
            + _GAP_TOKENS * gaps
        )

    def with_small_gaps(self, places: list[int]) -> list[int]:
        """A gap that hides hardly more than its own mark costs is not worth leaving."""
        extra = []
        for start, step in ((min(places), -1), (max(places), 1)):
            gap, tokens, place = [], 0, start + step
            while (
                0 <= place < len(self.quotables)
                and place not in self.shown
                and tokens <= _SMALL_GAP
            ):
                gap.append(place)
                tokens += self.quotables[place].tokens + 1
                place += step
            if tokens <= _SMALL_GAP:
                extra += [n for n in gap if self.quotables[n].block.kind != "summary"]
        return places + extra

    def chance(self, places: Iterable[int]) -> float:
        """That the answer is in those of these statements that are not shown yet."""
        return sum(self.quotables[place].chance for place in places if place not in self.shown)

    def show(self, places: Iterable[int]) -> None:
        self.shown |= {place: self.quotables[place].statement.text for place in places}

    def show_abridged(self, place: int, tokens: int) -> None:
        """For a statement too long to show whole: its clauses around the one that matches best."""
        self.shown[place] = _abridged(self.quotables[place], self._matches, tokens)

    def lines(self, with_numbers: bool) -> list[str]:
        lines: list[str] = []
        previous = None
        first = next((n for n, q in enumerate(self.quotables) if q.block.kind != "summary"), 0)
        for place in sorted(self.shown):
            quotable, text = self.quotables[place], self.shown[place]
            before = None if previous is None else self.quotables[previous]
            follows = place <= first if previous is None else previous == place - 1
            follows = follows and not quotable.after_gap
            if before and before.block is quotable.block and _runs_on(before, quotable):
                lines[-1] = (
                    _continued(lines[-1], text, quotable)
                    if follows
                    else f"{lines[-1]} {GAP} {text}"
                )
            else:
                columns = quotable.block.columns
                is_new_table = columns and not (before and before.block.columns == columns)
                gap = [f"{GAP} L{quotable.statement.line}" if with_numbers else GAP]
                header = [shorten(columns, _COLUMN_TOKENS)] if is_new_table else []
                if follows:
                    lines += header
                elif quotable.opens_block and not quotable.block.continues:
                    lines += gap + header
                else:
                    lines += header + gap
                lines.append(text)
            previous = place
        if lines and not (self._reaches_end and previous == len(self.quotables) - 1):
            lines.append(GAP)
        return lines


def _runs_on(before: Quotable, quotable: Quotable) -> bool:
    """Sentences of one paragraph share a line, and so do the pieces of one very long line."""
    if quotable.block.kind in ("paragraph", "item", "summary"):
        return True
    return len(before.statement.text) > 1000 and before.statement.line == quotable.statement.line


def _continued(line: str, text: str, quotable: Quotable) -> str:
    if quotable.block.kind in ("code", "table"):
        return line + text
    indent = line[: len(line) - len(line.lstrip())]
    return indent + joined([line, text])


def _abridged(quotable: Quotable, matches: list[Match], tokens: int) -> str:
    text = quotable.statement.text
    if quotable.tokens <= tokens:
        return text
    # A row's first cell says what the row is.
    key = first_cell(text) if quotable.block.kind == "table" else ""
    starts = [clause.start() for clause in re.finditer(_CLAUSE, text)]
    starts = [start for start in starts if start >= len(key)] or [0]
    clauses = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    scores = [
        coverage(match for match in matches if match.term.needle in clause)
        for clause in analyse("\n".join(clauses)).split("\n")
    ]
    first, key = scores.index(max(scores)), shorten(key, tokens // 3)
    room = tokens - count_tokens(key) - 2
    # Lead up to the match with a third of the room, and with more if little follows it.
    lead = max(room // 3, room - count_tokens(text[starts[first] :]))
    match_start = starts[first]
    while first and count_tokens(text[starts[first - 1] : match_start]) <= lead:
        first -= 1
    rest = text[starts[first] :]
    return shorten(key + (GAP + rest.lstrip() if first else rest), tokens)
