"""From a reference as somebody typed it to a file and a line, or to the nearest right ones."""

import re
from typing import NamedTuple

from docmap.index.snapshot import Snapshot
from docmap.places.paths import SUGGESTIONS, NotFoundError, PathFinder, mapped_path, missing_file
from docmap.refs import command
from docmap.scan.document import Outline, Section

_POSITION = r"(?:[:#]L?|\sL)([0-9]{1,9})(?::([0-9]{1,9}))?(?:-L?([0-9]{1,9}))?"
_MAX_REF = 2000


class Place(NamedTuple):
    outline: Outline
    line: int | None  # None for the whole file
    section: Section | None = None  # set if the reference names one; several may share a line
    column: int = 1
    end_line: int | None = None


def resolve(ref: str, root: str, snapshot: Snapshot) -> Place:
    ref = ref.strip().strip("`")[:_MAX_REF].encode(errors="replace").decode()
    # A file's name may hold `#` or `:`, so try the longest name first.
    for cut in [len(ref), *reversed([mark.start() for mark in re.finditer(r"[#:]|\sL[0-9]", ref)])]:
        if path := mapped_path(ref[:cut], root, snapshot):
            return _place(snapshot.outline(path), ref[cut:], snapshot)
    typed, _, anchor = re.sub(f"{_POSITION}$", "", ref).partition("#")
    if any(path.startswith(typed.rstrip("/") + "/") for path in snapshot.paths()):
        raise NotFoundError(f"{typed} is a folder", [], f"See its index: {command('card', typed)}")
    raise missing_file(typed, snapshot, _files_with(anchor, typed, snapshot))


def _files_with(anchor: str, typed: str, snapshot: Snapshot) -> list[str]:
    """Where a section may have gone with its file: under a similar name, or under any."""
    similar = PathFinder(snapshot.paths()).nearest(typed) if anchor else []
    kept = [f"{path}#{anchor}" for path in similar if _anchored(snapshot.outline(path), anchor)]
    return kept or (_moved(anchor, snapshot) + similar)[:SUGGESTIONS]


def _anchored(outline: Outline, anchor: str) -> Place | None:
    for spelling in (anchor, anchor.lower()):
        for section in outline.sections:
            if section.level and section.anchor == spelling:
                return Place(outline, section.line, section)
        if line := outline.anchors.get(spelling):
            return Place(outline, line)
    return None


def nearest_sections(outline: Outline, anchor: str, snapshot: Snapshot) -> list[str]:
    from difflib import get_close_matches

    anchors = [section.anchor for section in outline.sections if section.anchor]
    wanted = anchor.lower()
    close = get_close_matches(wanted, anchors, SUGGESTIONS, 0.55) or [
        a for a in anchors if wanted in a
    ]
    here = [f"{outline.asset.path}#{name}" for name in close[:SUGGESTIONS]]
    moved = _moved(anchor, snapshot)
    # A name that many files use, such as "usage", is no sign of a move.
    return (moved + here if len(moved) == 1 else here + moved)[:SUGGESTIONS]


def _place(outline: Outline, suffix: str, snapshot: Snapshot) -> Place:
    path = outline.asset.path
    anchor = re.sub(r"\sL[0-9]+-[0-9]+.*", "", suffix[1:])  # a hit's whole first line will do
    if not anchor:
        return Place(outline, None)
    if "%" in anchor:
        from urllib.parse import unquote

        anchor = unquote(anchor)
    if suffix[0] == "#" and (place := _anchored(outline, anchor)):
        return place
    if position := re.fullmatch(_POSITION, suffix) or re.fullmatch(_POSITION, suffix[0] + anchor):
        line, column, end_line = (int(number) if number else None for number in position.groups())
        last = max((section.end_line for section in outline.sections), default=0)
        if not line or line > last:
            raise NotFoundError(
                f"{path} has lines 1 to {last}", [], f"See: {command('card', path)}"
            )
        return Place(outline, line, None, column or 1, end_line and max(line, end_line))
    titled = [section for section in outline.sections if section.title.lower() == anchor.lower()]
    if len(titled) == 1:
        return Place(outline, titled[0].line, titled[0])
    nearest = nearest_sections(outline, anchor, snapshot)
    raise NotFoundError(
        f"{path} has no section {anchor!r}", nearest, f"See its outline: {command('card', path)}"
    )


def _moved(anchor: str, snapshot: Snapshot) -> list[str]:
    paths = snapshot.files_with_anchor(anchor) if anchor else []
    return [f"{path}#{anchor}" for path in paths[:SUGGESTIONS]]
