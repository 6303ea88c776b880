"""Tables from any format, in the one form that they are quoted in: `| a | b |`."""

from collections.abc import Iterable
from typing import NamedTuple

_MAX_SPAN = 30  # columns
_MAX_REPEATED = 60  # characters of a tall cell that are repeated in its later rows


class Cell(NamedTuple):
    text: str
    rows: int = 1  # how many it spans
    columns: int = 1


def row_text(cells: Iterable[str]) -> str:
    return " ".join(f"| {' | '.join(cells)} |".split())


def first_cell(row: str) -> str:
    """With the bars around it."""
    return row[: row.find("|", 1) + 1]


class Grid:
    """Repeats a cell that spans rows in each of them, so that every row can stand alone."""

    def __init__(self) -> None:
        self._from_above: dict[int, Cell] = {}  # by column, with the rows that are left to it

    @property
    def columns_taken(self) -> int:
        """How many columns of the next row are filled from above."""
        return len(self._from_above)

    def next_row(self, cells: Iterable[Cell]) -> str:
        placed, column = dict(self._from_above), 0
        for cell in cells:
            for part in range(min(max(1, cell.columns), _MAX_SPAN)):
                while column in placed:
                    column += 1
                placed[column] = Cell("" if part else cell.text, cell.rows)
        tall = [(number, cell) for number, cell in placed.items() if cell.rows > 1][:_MAX_SPAN]
        self._from_above = {n: Cell(cell.text[:_MAX_REPEATED], cell.rows - 1) for n, cell in tall}
        return row_text(placed[number].text for number in sorted(placed))
