"""What the hooks say to the agent. A doc's words in it can close no tag and start no line."""

from collections.abc import Iterator, Sequence

from docmap.escaping import as_plain_text, printable
from docmap.hosts.marks import POINTERS_MARK, REFUSAL_MARK
from docmap.lookup.reply import Hit
from docmap.refs import command, section_ref
from docmap.scan.document import Outline, Section
from docmap.tokens import count_tokens, shorten

_POINTER_TOKENS = 108  # by our estimate, which leaves room under 120 by a real tokenizer's count
_HEADING_TOKENS = 12
_BEST_MATCHES = 3


def pointers_text(hits: Sequence[Hit]) -> tuple[str, list[Hit]]:
    """With those of the hits that fit."""
    text, shown = POINTERS_MARK, []
    for hit in hits:
        line = _ref(hit.path, hit.anchor, hit.line, hit.headings[-1] if hit.headings else "")
        line += f" [{hit.standing}]" if hit.standing else ""
        if count_tokens(longer := f"{text}\n{line}") <= _POINTER_TOKENS:
            text = longer
            shown.append(hit)
    return (text if shown else ""), shown


def card_text(outline: Outline, hits: Sequence[Hit], budget: int) -> str:
    asset = outline.asset
    path = _name(asset.path)
    lines = [
        f"docmap: {path} has {asset.tokens:,} tokens, {REFUSAL_MARK} Read a range of its lines, or"
        f" run {_name(command('read', f'{asset.path}#ANCHOR'))}. If you need it all, ask again.",
        as_plain_text(shorten(f"{asset.title}: {asset.summary}".rstrip(": "), 80)),
    ]
    by_line = {section.line: section for section in outline.sections}
    if best := [(hit, by_line[hit.line]) for hit in hits[:_BEST_MATCHES] if hit.line in by_line]:
        lines.append("Best for the last prompt:")
        for hit, section in best:
            deep_line = hit.ref.removeprefix(f"{asset.path}:")
            is_deep = deep_line.isdigit() and int(deep_line) != section.line
            lines.append(_entry(section) + f", see line {deep_line}" * is_deep)
    lines.append("Sections, with their lines and tokens:")
    room = budget - count_tokens("\n".join(lines))
    return "\n".join([*lines, *_outline(outline.sections, room, path)])


def _outline(sections: list[Section], room: int, path: str) -> list[str]:
    """As many levels as fit. Past that, the first sections of the top levels."""
    levels = sorted({section.level for section in sections if section.level}) or [0]
    entries: list[str] = []
    for deepest in levels:
        deeper = list(map(_entry, _folded(sections, deepest)))
        if len(entries) > 3 and count_tokens("\n".join(deeper)) > room:
            break
        entries = deeper
    for number, entry in enumerate(entries):
        if (room := room - count_tokens(entry) - 1) < 30:
            return [*entries[:number], f"and {len(entries) - number} more: docmap card {path}"]
    return entries


def _folded(sections: list[Section], deepest: int) -> Iterator[Section]:
    """Each section down to that level, grown by those under it that are not listed."""
    open_section = sections[0]
    for section in sections[1:]:
        if section.level > deepest:
            tokens = open_section.tokens + section.tokens
            open_section = open_section._replace(end_line=section.end_line, tokens=tokens)
        else:
            yield open_section
            open_section = section
    yield open_section


def _entry(section: Section) -> str:
    name = _ref("", section.anchor, section.line, section.title) if section.anchor else "(opening)"
    return f"{name} L{section.line}-{section.end_line} ({section.tokens})"


def _ref(path: str, anchor: str, line: int, title: str) -> str:
    """A reference and its heading. An anchor serves as both, if it spells the heading."""
    is_spelled = "".join(filter(str.isalnum, title.lower())) in "".join(filter(str.isalnum, anchor))
    is_usable = anchor == _name(anchor) and count_tokens(anchor) <= 2 * _HEADING_TOKENS
    if is_spelled and is_usable:
        return _name(section_ref(path, anchor, line))
    heading = as_plain_text(shorten(title, _HEADING_TOKENS))
    return f"{_name(section_ref(path, anchor * (is_usable and not path), line))} {heading}".rstrip()


def _name(text: str) -> str:
    return printable(text).replace("<", "‹").replace(">", "›")
