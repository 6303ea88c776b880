"""The floor: what each agent pays on every turn, in the root and in each folder with rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docmap.config import Config
from docmap.git import git
from docmap.hosts.files import Files
from docmap.hosts.host import Host
from docmap.hosts.loading import Piece, instructions, skills
from docmap.hosts.options import configured
from docmap.hosts.table import HOSTS, hosts_named
from docmap.scan.kinds import FIXTURE_FOLDERS, FOREIGN_FOLDERS, is_personal, lies_in
from docmap.scan.markdown.layout import END, START

_NAMED_AGENTS = 3


class Floor(NamedTuple):
    host: Host
    place: str  # where the agent works; empty for the root
    pieces: list[Piece]

    @property
    def checked_pieces(self) -> list[Piece]:
        """Those that a check may hold against the repo."""
        return [p for p in self.pieces if p.verified and p.in_repo and not is_personal(p.path)]

    @property
    def characters(self) -> int:
        return sum(len(piece.text) + len(piece.cut) for piece in self.checked_pieces)

    @property
    def own_characters(self) -> int:
        """Without the shell, which grows and shrinks as docs come and go."""
        texts = [piece.file.text for piece in self.checked_pieces if piece.has_shell]
        return self.characters - sum(len(t.partition(START)[2].partition(END)[0]) for t in texts)

    @property
    def lost_bytes(self) -> int:
        """What the agent's own limit cuts off."""
        return sum(len(piece.cut.encode()) for piece in self.checked_pieces)

    @property
    def sees_shell(self) -> bool:
        return any(piece.has_shell for piece in self.pieces)

    def is_over(self, budget: int) -> bool:
        return self.characters > budget or self.lost_bytes > 0


class FloorChange(NamedTuple):
    agent: str
    place: str
    before: int  # characters
    after: int


class Overrun(NamedTuple):
    file: str
    characters: int  # of the largest floor that it is blamed for, less the shell
    message: str


def judged_hosts(files: Files, config: Config, agents: Sequence[str] = ()) -> list[Host]:
    hosts = hosts_named(agents or config.agents) or HOSTS
    return [configured(host, files.root, files.with_home) for host in hosts]


def audit(files: Files, hosts: Iterable[Host], places: Sequence[str] = ("",)) -> list[Floor]:
    return [
        Floor(host, place, instructions(host, files, place) + listed)
        for host, listed in ((host, skills(host, files)) for host in hosts)
        for place in places
    ]


def places_with_rules(
    root: str, config: Config, hosts: Iterable[Host], mapped: Iterable[str]
) -> list[str]:
    """The root, and each folder with an instruction file of its own. Test data has no say."""
    names = {f"/{load.glob}" for host in hosts for load in host.loads if load.nests}
    names = {name for name in names if "*" not in name}
    paths = list(mapped)
    if config.include or config.exclude:  # agents load such a file whether or not it is mapped
        listed = git(root, "ls-files", "-z", "--", *(f"*{name}" for name in sorted(names)))
        paths += (listed or "").split("\0")
    endings = tuple(sorted(names, key=len, reverse=True))
    folders = {
        f"/{path}".removesuffix(next(name for name in endings if f"/{path}".endswith(name)))
        for path in paths
        if path.endswith(endings) and not lies_in(path, FIXTURE_FOLDERS | FOREIGN_FOLDERS)
    }
    return ["", *sorted(f"{folder[1:]}/" for folder in folders if folder)]


def every_floor(files: Files, config: Config, mapped: Iterable[str]) -> list[Floor]:
    hosts = judged_hosts(files, config)
    return audit(files, hosts, places_with_rules(files.root, config, hosts, mapped))


def floor_changes(before: list[Floor], after: list[Floor]) -> list[FloorChange]:
    return [
        FloorChange(old.host.name, old.place, old.characters, new.characters)
        for old, new in zip(before, after, strict=True)
    ]


def highest(floors: Iterable[Floor]) -> Floor:
    return max(floors, key=lambda floor: floor.characters)


def verdict(floors: list[Floor], budget: int, before: Sequence[Floor] = ()) -> str:
    """In a line. `before` are the root's floors before a change."""
    in_root, anywhere = highest(floor for floor in floors if not floor.place), highest(floors)
    was = [one.characters for one in before if one.host.key == in_root.host.key]
    change = f", was {was[0]:,}" if was and was[0] != in_root.characters else ""
    text = f"{in_root.characters:,} of {budget:,} characters on every turn"
    text += f" ({in_root.host.name}{change})"
    if anywhere.characters > in_root.characters:
        text += f"; {anywhere.characters:,} in {anywhere.place}"
    is_over = any(floor.is_over(budget) for floor in floors)
    return text + ("; over budget, see `docmap slim`" if is_over else "")


def overruns(floors: list[Floor], budget: int) -> Iterator[Overrun]:
    """A folder is blamed only for what it adds, so each file is named once."""
    known: dict[str, set[str]] = defaultdict(set)  # by agent, the files of floors that are over
    by_file = defaultdict(list)
    for floor in sorted(floors, key=lambda floor: floor.place):
        pieces = [p for p in floor.checked_pieces if p.path not in known[floor.host.key]]
        if floor.is_over(budget) and pieces:
            known[floor.host.key].update(piece.path for piece in pieces)
            own = [piece for piece in pieces if piece.path.startswith(floor.place)] or pieces
            largest = max(own, key=lambda piece: len(piece.text) + len(piece.cut))
            by_file[largest.file.real_path].append(floor)
    for path, over in by_file.items():
        yield Overrun(
            path, max(floor.own_characters for floor in over), _overrun_message(over, budget)
        )


def _overrun_message(over: list[Floor], budget: int) -> str:
    worst = highest(over)
    faults = []
    if sizes := [
        f"{floor.host.name} {floor.characters:,}"
        for floor in sorted(over, key=lambda floor: -floor.characters)
        if floor.characters > budget and floor.place == worst.place
    ]:
        named = ", ".join(sizes[:_NAMED_AGENTS] + ["…"] * (len(sizes) > _NAMED_AGENTS))
        faults.append(f"is over the budget of {budget:,} characters ({named})")
    if cuts := [
        f"{one.host.name} drops {one.lost_bytes:,} bytes" for one in over if one.lost_bytes
    ]:
        faults.append(f"is cut off ({', '.join(cuts[:_NAMED_AGENTS])})")
    where = f" in {worst.place}" if worst.place else ""
    return f"always-on text{where} {' and '.join(faults)}. See `docmap slim`."
