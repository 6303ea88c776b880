"""An always-on file, taken apart."""

import os
import re
from dataclasses import dataclass, field
from functools import cached_property

from docmap.errors import DocmapError, did_you_mean
from docmap.scan.formats import MARKDOWN, read_document
from docmap.scan.markdown.layout import imports
from docmap.scan.markdown.parts import Part, parts_of
from docmap.scan.markdown.relinking import definitions
from docmap.slim.cues import HISTORY
from docmap.slim.judging import Verdict, body_of, judge
from docmap.textfile import Decoded, lines_with_ends, unix_newlines

_SMALL_TOPIC = 1200  # characters; neighbours that are smaller share a doc
_LARGEST_SHARED = 6000
_LINES = re.compile(r"[:#]L?([0-9]{1,9})(?:-L?([0-9]{1,9}))?")


@dataclass(eq=False)
class Source:
    path: str
    file: Decoded
    lines: list[str]  # with their own line ends
    root: Part
    is_rule: bool  # an always-apply rule, which moves only when the user says so
    overruled: dict[Part, bool] = field(default_factory=dict)  # whether each must stay
    verdicts: dict[Part, Verdict] = field(default_factory=dict)
    moved: set[Part] = field(default_factory=set)
    repeated: dict[Part, str] = field(default_factory=dict)  # dropped, since that file has it too
    unimported: dict[str, str] = field(default_factory=dict)  # an import as written -> its file

    @classmethod
    def of(cls, path: str, file: Decoded, is_rule: bool) -> Source:
        return cls(
            path, file, lines_with_ends(file.text), parts_of(unix_newlines(file.text)), is_rule
        )

    @cached_property
    def is_chinese(self) -> bool:
        return 8 * len(re.findall("[一-鿿]", self.file.text)) > len(self.file.text)

    @cached_property
    def definitions(self) -> dict[str, range]:
        return definitions(self.lines)

    def judge(self, root: str) -> None:
        """Moving an import would drop the file that it names without a word, so those stay."""
        folder = os.path.join(root, os.path.dirname(self.path))
        for part in self.root.walk():
            names = imports(part.text) if part.kind != "code" else ()
            if any(os.path.isfile(os.path.join(folder, os.path.expanduser(n))) for n in names):
                self.overruled[part] = True
        self.verdicts = judge(self.root, self.lines, self.overruled)

    def overrule(self, parts: list[Part], must_stay: bool) -> None:
        for part in (inner for outer in parts for inner in outer.walk() if inner.kind != "fixed"):
            self.overruled[part] = must_stay

    def parts_at(self, place: str) -> list[Part]:
        """`place` is what follows the path in a reference."""
        if not place:
            return [self.root]
        first, last = self._lines_of(place)
        parts = list(self.root.walk())[1:]
        if last is not None:
            return [p for p in parts if first <= p.start <= last and self.last_line(p) <= last]
        starting = [part for part in parts if part.start == first and part.kind != "list"]
        return starting[:1] or [part for part in parts if part.start <= first < part.end][-1:]

    def last_line(self, part: Part) -> int:
        """That is not blank."""
        filled = (n for n in reversed(range(part.start, part.end)) if self.lines[n].strip())
        return next(filled, part.start)

    def ref(self, first: Part, last: Part) -> str:
        return f"{self.path}:{first.start + 1}-{self.last_line(last) + 1}"

    def topics(self) -> list[list[Part]]:
        """The parts that would share a doc: a main section, small ones in a row, or loose text."""
        body = body_of(self.root)
        above = [] if body is self.root else [p for p in self.root.children if p is not body]
        loose = [part for part in (*above, *body.children) if not _is_titled(part)]
        topics: list[list[Part]] = []
        shared_size = _LARGEST_SHARED
        for part in filter(_is_titled, body.children):
            verdict = self.verdicts[part]
            is_small = verdict.size < _SMALL_TOPIC and not verdict.holds_fixed
            # The entries of one changelog are one topic, however long.
            is_sequel = bool(topics) and verdict.why == HISTORY == self.verdicts[topics[-1][-1]].why
            if not (is_sequel or (is_small and shared_size < _LARGEST_SHARED)):
                topics.append([])
                shared_size = 0 if is_small else _LARGEST_SHARED
            topics[-1].append(part)
            shared_size += verdict.size
        return [loose, *topics] if loose else topics

    def _lines_of(self, place: str) -> tuple[int, int | None]:
        outline = read_document(self.path, unix_newlines(self.file.text), MARKDOWN).outline
        anchors = {section.anchor: section.line for section in outline.sections if section.anchor}
        if line := anchors.get(place[1:].lower()):
            return line - 1, None
        if numbers := _LINES.fullmatch(place):
            return int(numbers[1]) - 1, int(numbers[2]) - 1 if numbers[2] else None
        raise DocmapError(
            f"{self.path} has no section {place[1:]!r}. {did_you_mean(place[1:], anchors)}"
        )


def _is_titled(part: Part) -> bool:
    return part.kind in ("section", "tag")
