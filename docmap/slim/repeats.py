"""Text that an agent loads twice. One copy is dropped only where every agent gets the other."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from docmap.hosts.files import Files
from docmap.hosts.floor import Floor, audit
from docmap.hosts.host import Host
from docmap.hosts.placing import USUAL_FILE
from docmap.scan.markdown.parts import Part
from docmap.slim.judging import body_of
from docmap.slim.sources import Source

_DISTINCTIVE = 20  # characters of a line


def imports_for_copies(
    over: Sequence[Floor], files: Files, hosts: Sequence[Host]
) -> Iterator[tuple[str, str]]:
    """Each file that mostly repeats another beside it, with that other."""
    seen = set()
    for floor in over:
        loaded = [piece.file for piece in floor.checked_pieces if piece.role == "instructions"]
        for copy, original in permutations(loaded, 2):
            folder = posixpath.dirname(copy.path)
            if copy.path in seen or original.path != posixpath.join(folder, USUAL_FILE):
                continue
            lines, known = _telling_lines(copy.text), set(_telling_lines(original.text))
            if 2 * sum(len(line) for line in lines if line in known) <= sum(map(len, lines)):
                continue
            seen.add(copy.path)
            trial = files.changed({original.path: original.text, copy.path: f"@{USUAL_FILE}\n"})
            if always_with(
                original.path, copy.path, audit(trial, hosts, [folder and f"{folder}/"])
            ):
                yield copy.path, original.path


def always_with(original: str, copy: str, floors: Sequence[Floor]) -> bool:
    """Whether each agent that loads `copy` gets `original` too."""
    loaded = [{p.file.real_path for p in f.pieces if p.is_whole_file} for f in floors]
    return all(original in paths for paths in loaded if copy in paths)


def drop_repeats(sources: Mapping[str, Source], floors: Sequence[Floor]) -> None:
    """Nothing is dropped for a copy that is itself dropped."""
    texts = {path: dict(_keyed_blocks(source.root, source)) for path, source in sources.items()}
    last_first = sorted(sources, key=lambda path: (path.count("/"), not path.endswith(USUAL_FILE)))
    for copy, original in permutations(reversed(last_first), 2):
        source = sources[copy]
        shared = texts[copy].keys() & texts[original].keys()
        if shared and not source.is_rule and always_with(original, copy, floors):
            for key in shared:
                if texts[copy][key] not in source.overruled:
                    source.repeated[texts[copy].pop(key)] = original


def _keyed_blocks(part: Part, source: Source, trail: str = "") -> Iterator[tuple[str, Part]]:
    """The same words say something else under another heading, or with another folder's links.

    A lead goes with what it brings in, since either may say little alone.
    """
    if part.kind in ("file", "section", "tag", "list"):
        heading = "" if part is body_of(source.root) and part.level <= 1 else part.title
        for child in part.children:
            yield from _keyed_blocks(child, source, f"{trail}\n{heading}".rstrip("\n"))
    elif part.kind != "fixed":
        text = "\n".join(line.rstrip() for line in source.lines[part.start : part.end]).strip()
        names_files = re.search(r"\]\(|\]\[|\w/|\w\.\w", text)
        yield f"{posixpath.dirname(source.path) if names_files else ''}{trail}\n\n{text}", part


def _telling_lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if len(line.strip()) >= _DISTINCTIVE]
