"""Choosing what moves: what is missed least, until every floor is within the aim."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from docmap.hosts.floor import Floor
from docmap.scan.markdown.parts import Part
from docmap.slim.judging import movable
from docmap.slim.pointers import LONGEST_POINTER, is_pointer
from docmap.slim.sources import Source

_PLAIN_REFERENCE = 0.15  # the reluctance below which text is not missed on every turn
_NEARLY_A_RULE = 0.45
_SMALL_FILE = 2000  # characters; it is not what makes a floor high, and is likely all rules


class Cut(NamedTuple):
    """Text that could leave the floor."""

    path: str  # of the file that is loaded
    text: str
    reluctance: float
    is_ordered: bool  # by the user
    is_named: bool  # its title or form says that it is reference
    topic: object  # those of one topic leave one pointer between them
    make: Callable[[], object]
    is_leftover: bool = False  # an earlier run has been through its topic


@dataclass
class _Excess:
    copies: Counter[str]  # how often the floor holds each file
    characters: int
    bytes: int  # over the agent's own limit

    @property
    def is_over(self) -> bool:
        return self.characters > 0 or self.bytes > 0


class _Ledger:
    """How far each floor is over the aim, with some cuts made. A pointer counts at its longest."""

    def __init__(self, excesses: list[_Excess]) -> None:
        self.excesses = excesses
        self._cuts_by_topic = Counter[object]()

    def enter(self, cut: Cut, sign: int) -> None:
        """With -1, the cut is taken back."""
        self._cuts_by_topic[cut.topic] += sign
        pointer = LONGEST_POINTER * (self._cuts_by_topic[cut.topic] == max(0, sign))
        characters, size = len(cut.text) - pointer - 1, len(cut.text.encode()) - 3 * pointer - 1
        for excess in self.excesses:
            excess.characters -= sign * excess.copies[cut.path] * characters
            excess.bytes -= sign * excess.copies[cut.path] * size

    def needs(self, cut: Cut) -> bool:
        return any(excess.is_over and cut.path in excess.copies for excess in self.excesses)


def cuts_in(source: Source) -> Iterator[Cut]:
    is_spared = source.is_rule or len(source.file.text) < _SMALL_FILE
    for number, topic in enumerate(source.topics()):
        parts = [part for top in topic for part in _movable(top, source)]
        is_worth_it = sum(source.verdicts[part].size for part in parts) > 1.5 * LONGEST_POINTER
        is_leftover = any(is_pointer(part.text) for top in topic for part in top.walk())
        # A manual goes as one, even where a rule in the middle of it stays.
        groups: dict[object, list[Part]] = defaultdict(list)
        for part in parts:
            is_ordered, verdict = source.overruled.get(part) is False, source.verdicts[part]
            if is_ordered or (is_worth_it and not is_spared):
                is_plain = verdict.reluctance < _PLAIN_REFERENCE and not is_ordered
                groups[(is_plain and verdict.within) or part].append(part)
        for group in groups.values():
            text = "".join(line for part in group for line in source.lines[part.start : part.end])
            yield Cut(
                source.path,
                text,
                reluctance=sum(source.verdicts[part].pull for part in group) / len(text),
                is_ordered=source.overruled.get(group[0]) is False,
                is_named=bool(source.verdicts[group[0]].why),
                topic=(source, number),
                make=partial(source.moved.update, group),
                is_leftover=is_leftover,
            )


def _movable(part: Part, source: Source) -> Iterator[Part]:
    """What the user named, or what is dropped as a repeat, splits the parts around it."""
    inner = list(part.walk())
    if part in source.repeated:
        return
    if source.overruled.get(part) is False and not source.verdicts[part].holds_fixed:
        yield part
    elif any(one in source.repeated or source.overruled.get(one) is False for one in inner):
        for child in part.children:
            yield from _movable(child, source)
    else:
        yield from movable(part, source.verdicts)


def choose(cuts: Iterable[Cut], floors: Sequence[Floor], aim: int, shell_room: int) -> None:
    """`shell_room` is how much the shell may yet grow."""
    ledger = _Ledger([_excess(floor, aim, shell_room) for floor in floors])

    def place(cut: Cut) -> tuple[bool, float, bool, int]:
        return not cut.is_ordered, round(cut.reluctance, 1), not cut.is_named, -len(cut.text)

    chosen = []
    for cut in sorted(cuts, key=place):
        if cut.is_ordered or ledger.needs(cut):
            ledger.enter(cut, 1)
            chosen.append(cut)
    # A large cut late on may have made room for earlier ones. And where the aim is out of reach
    # whatever moves, text that is nearly a rule is not worth moving for it.
    hopeless = [excess for excess in ledger.excesses if excess.is_over]
    ledger.excesses = [excess for excess in ledger.excesses if not excess.is_over]
    for cut in reversed(chosen):
        ledger.enter(cut, -1)
        is_plain = cut.is_named and cut.reluctance < _PLAIN_REFERENCE
        helps = cut.reluctance < _NEARLY_A_RULE and any(cut.path in e.copies for e in hopeless)
        if cut.is_ordered or ledger.needs(cut) or ((is_plain or helps) and not cut.is_leftover):
            ledger.enter(cut, 1)
            cut.make()


def _excess(floor: Floor, aim: int, shell_room: int) -> _Excess:
    pieces = [piece for piece in floor.checked_pieces if piece.is_whole_file]
    room = shell_room * sum(piece.has_shell for piece in pieces)
    size = sum(len((piece.text + piece.cut).encode()) for piece in pieces) + 3 * room
    return _Excess(
        Counter(piece.file.real_path for piece in pieces),
        floor.characters + room - aim,
        size - (floor.host.byte_limit or size),
    )
