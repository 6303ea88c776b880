"""Layer 3: a section's text, within a budget, and with the files that it includes."""

from itertools import takewhile
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.places.resolve import Place
from docmap.refs import command, section_ref
from docmap.scan.document import Section, Text
from docmap.tokens import clip, count_tokens, shorten

_CHARACTERS_PER_TOKEN = 12  # more than any text has


class Reading(NamedTuple):
    path: str
    line: int
    end_line: int  # the last that is shown
    text: str  # the source, then any directions to what was left out
    next: str | None  # the reference to go on from, if the budget ran out


class _Row(NamedTuple):
    """A row to show. Several may come from one line, as an included file's do."""

    number: int  # in the doc's text; an included row has that of its directive
    line: int
    column: int  # where it starts, counted through all the rows that come from its line
    text: str


def read(place: Place, budget: int, root: str, snapshot: Snapshot) -> Reading:
    path, text = place.outline.asset.path, snapshot.text(place.outline.asset.path)
    if not text.rows:
        return Reading(path, 1, 1, "", None)
    first, last, later = _scope(place, text)
    rows = _rows(place, text, range(first, last + 1), budget, root, snapshot)
    start, last_line = rows[0].line, text.line_of(last)
    header = _columns_above(place, start, budget // 4)
    source = "\n".join(row.text for row in rows)
    if rows[-1].number == last and count_tokens(whole := header + source.rstrip("\n")) <= budget:
        return Reading(path, start, last_line, whole, None)

    room = budget - count_tokens(header + _go_on(f"{path}:{last_line}:1000000-{last_line}"))
    listing_room = min(room // 3, count_tokens(_listing(path, later, room)))
    fitting = clip(source[: _CHARACTERS_PER_TOKEN * budget], max(1, room - listing_room))
    count = min(fitting.count("\n"), len(rows) - 1)  # of the rows that fit whole
    # Stop at the end of a section if one fits; failing that, of a row; failing that, anywhere.
    openings = {section.row for section in later}
    ends = [
        n
        for n in range(1, count + 1)
        if rows[n].number in openings and rows[n - 1].number < rows[n].number
    ]
    if count := max(ends, default=count):
        shown, going_on = "\n".join(row.text for row in rows[:count]).rstrip("\n"), rows[count]
    else:
        shown = fitting or source[:1]
        going_on = rows[0]._replace(column=rows[0].column + len(shown))
    column = f":{going_on.column}" if going_on.column > 1 else ""
    next_ref = f"{path}:{going_on.line}{column}-{last_line}"
    shown = header + shown + _go_on(next_ref)
    rest = [section for section in later if section.row >= going_on.number]
    shown += _listing(path, rest, budget - count_tokens(shown) - 1)
    return Reading(path, start, rows[max(0, count - 1)].line, shown, next_ref)


def _scope(place: Place, text: Text) -> tuple[int, int, list[Section]]:
    """The first and last rows to read, and the sections that open after the first."""
    sections = place.outline.sections
    first = place.section.row if place.section else text.row_at(place.line or 1)
    *_, section = (section for section in sections if section.row <= first)
    later = [other for other in sections if other.row > first]
    if later and (place.line or 0) > section.end_line:  # such as the opening of a notebook's cell
        section = later.pop(0)
        first = section.row
    if place.end_line:
        last = max(first, text.last_row_up_to(place.end_line))
    elif place.line is None:
        last = len(text.rows)
    else:
        inside = list(takewhile(lambda other: _is_under(other, section), later))
        last = later[len(inside)].row - 1 if len(later) > len(inside) else len(text.rows)
    return first, last, [other for other in later if other.row <= last]


def _is_under(other: Section, section: Section) -> bool:
    """In plain text, the paragraphs under a title are sections of level 0."""
    return section.level > 0 and (other.level > section.level or other.level == 0)


def _rows(
    place: Place, text: Text, numbers: range, budget: int, root: str, snapshot: Snapshot
) -> list[_Row]:
    """From the place's column on, and no further than could fit the budget."""
    includes = {include.line: include for include in place.outline.includes}
    first_line, rows, size = text.line_of(numbers[0]), [], 0
    line, column = first_line, 1
    for number in range(text.row_at(first_line), numbers.stop):
        if text.line_of(number) != line:
            line, column = text.line_of(number), 1
        shown = [text.rows[number - 1]]
        if include := includes.pop(line, None):
            from docmap.layers.including import included_rows

            shown += included_rows(include, place.outline.asset.path, root, snapshot)
        for row in shown:
            skipped = max(0, place.column - column) if line == first_line else 0
            if number in numbers and skipped <= len(row):
                rows.append(_Row(number, line, column + skipped, row[skipped:]))
                size += len(row) - skipped + 1
            column += len(row) + 1
        if size > _CHARACTERS_PER_TOKEN * budget and len(rows) > 1:
            break
    return rows or [_Row(numbers[-1], first_line, 1, "")]


def _columns_above(place: Place, line: int, budget: int) -> str:
    """A table's row means little without its column names."""
    if place.section or not place.line:
        return ""
    for table in place.outline.tables:
        if table.line <= line <= table.end_line:
            return shorten(table.columns, budget) + "\n"
    return ""


def _go_on(ref: str) -> str:
    return f"\n\n[cut; go on with: {command('read', ref)}]"


def _listing(path: str, sections: list[Section], budget: int) -> str:
    """As many of the sections as fit, with their sizes in tokens."""
    text = "\nNot shown (tokens):"
    for number, section in enumerate(sections):
        line = f"\n{section_ref(path, section.anchor, section.line)} {section.tokens}"
        if count_tokens(text + line) > budget - 8:
            return f"{text}\nand {len(sections) - number} more" if number else ""
        text += line
    return text if sections else ""
