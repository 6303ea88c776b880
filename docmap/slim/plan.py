"""What `slim` would do, as it is shown and as it is carried out."""

from typing import NamedTuple

from docmap.hosts.floor import FloorChange


class Item(NamedTuple):
    ref: str  # which `--keep` and `--move` take
    title: str
    characters: int
    why: str
    to: str = ""  # the file where it is to be found afterwards, if it goes


class FilePlan(NamedTuple):
    path: str
    before: int  # characters
    after: int
    stays: list[Item]
    moves: list[Item]


class MovedRule(NamedTuple):
    ref: str
    text: str


class Write(NamedTuple):
    path: str
    data: bytes
    old: bytes | None  # None for a new file
    breaks_link: bool = False  # it takes the place of a link to another file


class Plan(NamedTuple):
    aim: int
    is_within_aim: bool
    floors: list[FloorChange]  # each agent's in the root, and in its worst folder
    files: list[FilePlan]
    moved_rules: list[MovedRule]  # each sentence that says must or never, and would move
    mended: list[str]  # other files whose links change
    notes: list[str]
    writes: list[Write]  # in a safe order
