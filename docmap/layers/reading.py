"""Layer 3: a section's exact source text."""

from itertools import takewhile
from typing import NamedTuple

from docmap.layers.resolve import Place
from docmap.refs import command, section_ref
from docmap.scan.records import Section
from docmap.scan.shapes import ROW
from docmap.tokens import clip, count_tokens, shorten


class Reading(NamedTuple):
    path: str
    line: int
    end_line: int  # the last that is shown
    text: str  # the source, then any directions to what was left out
    next: str | None  # the reference to go on from, if the budget ran out


def read(place: Place, budget: int) -> Reading:
    source, path = place.source, place.source.asset.path
    start = place.line or 1
    if not source.lines:
        return Reading(path, 1, 1, "", None)
    section, subsections = _scope(place)
    last = min(place.end_line or (subsections or [section])[-1].end_line, len(source.lines))
    lines = source.lines[start - 1 : last]
    lines[0] = lines[0][place.column - 1 :]
    header = ""
    if source.shape[start - 1] == ROW:  # a row means little without its column names
        header = shorten(" ".join(source.columns_above(start).split()), budget // 4) + "\n"
    if count_tokens(text := header + "\n".join(lines).rstrip("\n")) <= budget:
        return Reading(path, start, last, text, None)

    room = budget - count_tokens(header + _go_on(f"{path}:{last}:1000000-{last}"))
    listing_room = min(room // 3, count_tokens(_listing(subsections, room)))
    fitting = clip("\n".join(lines)[: 12 * budget], max(1, room - listing_room)) or lines[0][:1]
    end = start + fitting.count("\n") - 1  # the last whole line
    # Stop at the end of a section if one fits; failing that, of a line; failing that, anywhere.
    end = max([s.end_line for s in (section, *subsections) if s.end_line <= end], default=end)
    rest = [s for s in subsections if end < s.line <= last]
    if end < start:
        shown, end, next_ref = (
            fitting,
            start,
            f"{path}:{start}:{place.column + len(fitting)}-{last}",
        )
    else:
        shown, next_ref = (
            "\n".join(lines[: end - start + 1]).rstrip("\n"),
            f"{path}:{end + 1}-{last}",
        )
    text = header + shown + _go_on(next_ref)
    return Reading(
        path, start, end, text + _listing(rest, budget - count_tokens(text) - 1), next_ref
    )


def _scope(place: Place) -> tuple[Section, list[Section]]:
    """The section at a place, and those that a reader would go on to."""
    sections = place.source.sections
    number = sum(section.line <= (place.line or 1) for section in sections) - 1
    section, later = sections[number], sections[number + 1 :]
    if place.line is None or place.end_line:
        return section, later
    return section, list(takewhile(lambda other: other.level > section.level > 0, later))


def _go_on(ref: str) -> str:
    return f"\n\n[cut; go on with: {command('read', ref)}]"


def _listing(sections: list[Section], budget: int) -> str:
    """As many of the sections as fit, with their sizes in tokens."""
    text = "\nNot shown (tokens):"
    for number, section in enumerate(sections):
        line = f"\n{section_ref('', section.anchor, section.line)} {section.tokens}"
        if count_tokens(text + line) > budget - 8:
            return f"{text}\nand {len(sections) - number} more" if number else ""
        text += line
    return text if sections else ""
