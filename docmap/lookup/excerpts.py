"""Spending a reply's tokens on the statements most likely to answer."""

import re

from docmap.index.terms import analyse
from docmap.lookup.matching import Match, coverage
from docmap.lookup.statements import Statement
from docmap.scan.shapes import PROSE, ROW
from docmap.tokens import count_tokens, shorten

_GLIMPSE = 18  # tokens that every hit gets
_GLIMPSE_OF_ROW = 30
_SHORTEST, _LONGEST = 6, 130  # of one statement
_DOUBT = 0.8  # below 1, the runners-up get more than their chances alone would earn


class Excerpt:
    """The statements chosen from one section so far."""

    def __init__(
        self, chance: float, statements: list[Statement], matches: list[Match], budget: int
    ) -> None:
        self.chance = chance
        self._column_tokens = max(_GLIMPSE_OF_ROW, round(budget * chance / 4))
        self.statements = statements
        self._matches = matches
        self._shown: dict[int, str] = {}
        self.best = max(range(len(statements)), key=lambda n: statements[n].chance, default=None)
        if self.best is not None:
            self.show(self.best, _GLIMPSE_OF_ROW if statements[self.best].kind == ROW else _GLIMPSE)

    def __len__(self) -> int:
        return len(self._shown)

    def show(self, number: int, tokens: int) -> None:
        statement = self.statements[number]
        self._shown[number] = _focus(statement, self._matches, tokens)

    def shrink(self, tokens: int) -> bool:
        """Cut or drop the statement that was added last. False if none is left."""
        if not self._shown:
            return False
        number, text = self._shown.popitem()
        if not self._shown and (left := count_tokens(text) - tokens) >= _SHORTEST:
            self._shown[number] = shorten(text, left)
        return True

    def cost(self, number: int, size: int) -> int:
        """The further tokens needed to show `size` tokens of a statement."""
        if number in self._shown:
            return size - count_tokens(self._shown[number])
        columns = self.statements[number].columns
        is_new = columns and all(self.statements[n].columns != columns for n in self._shown)
        return size + 2 + (count_tokens(shorten(columns, self._column_tokens)) + 2 if is_new else 0)

    def text(self) -> str:
        pieces: list[str] = []
        last: Statement | None = None
        for number in sorted(self._shown):
            statement, shown = self.statements[number], self._shown[number]
            if last and last.line == statement.line and last.kind == statement.kind == PROSE:
                adjacent = last.order[1] + 1 == statement.order[1]
                pieces.append(" … " if not adjacent else " " if pieces[-1][-1] < "\u2e80" else "")
            elif last:
                pieces.append("\n")
            if statement.columns and not (last and last.columns == statement.columns):
                pieces.append(shorten(statement.columns, self._column_tokens) + "\n")
            pieces.append(shown)
            last = statement
        return "".join(pieces)


def fill(excerpts: list[Excerpt], spare: int) -> None:
    """Add statements by chance per token while `spare` tokens last."""
    offers = []
    for place, excerpt in enumerate(excerpts):
        for number, statement in enumerate(excerpt.statements):
            size = min(count_tokens(statement.text), _LONGEST)
            worth = excerpt.chance**_DOUBT * statement.chance / max(1, excerpt.cost(number, size))
            leads = place == 0 and number == excerpt.best  # the likeliest answer is never cut short
            offers.append((not leads, -worth, place, number, size))
    for follows, _, place, number, size in sorted(offers):
        excerpt = excerpts[place]
        cost = excerpt.cost(number, size)
        if cost > spare and not follows:
            size, cost = size - (cost - spare), spare
        if 0 < cost <= spare:
            excerpt.show(number, size)
            spare -= cost


def _focus(statement: Statement, matches: list[Match], tokens: int) -> str:
    """The statement or, if it is too long, its clauses from the one that matches best."""
    text = statement.text
    if count_tokens(text) <= tokens:
        return text
    # A row's first cell says what the row is.
    key = text[: text.find("|", 1) + 1] if statement.kind == ROW else ""
    key = shorten(key, tokens // 2)
    pattern = r"[^,，;:：、|]{1,120}(?:[,，;:：、|]+|\S{0,40})"
    starts = [clause.start() for clause in re.finditer(pattern, text)]
    starts = [start for start in starts if start >= len(key)] or [0]
    clauses = [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]
    scores = [
        coverage([match for match in matches if match.probe.needle in clause])
        for clause in analyse("\n".join(clauses)).split("\n")
    ]
    first = scores.index(max(scores))
    room = tokens - count_tokens(key) - 2
    # Lead up to the match as far as there is room after showing all that follows it.
    while first and count_tokens(text[starts[first - 1] : starts[first] + 10 * tokens]) <= room:
        first -= 1
    rest = text[starts[first] : starts[first] + 10 * tokens]
    return shorten(key + ("…" + rest.lstrip() if first else rest), tokens)
