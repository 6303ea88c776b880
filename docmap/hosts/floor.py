"""The floor: what each agent pays on every turn, and what to do about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docmap.config import Config
from docmap.hosts.loading import Piece, always_on, overriding_files
from docmap.hosts.table import HOSTS, Host, hosts_named
from docmap.refs import section_ref
from docmap.scan.formats import MARKDOWN, read_document
from docmap.scan.kinds import is_personal
from docmap.scan.markdown.layout import END, START
from docmap.tokens import count_tokens

STEPS = 100
_MOVABLE_TOKENS = 150  # a smaller section costs less than looking it up
_SUGGESTIONS = 3
_REPEATED_CHARACTERS = 200
_DISTINCTIVE_LINE = 30


class Floor(NamedTuple):
    host: Host
    pieces: list[Piece]
    budget: int

    @property
    def checked_pieces(self) -> list[Piece]:
        """Those that a check may hold against the repo."""
        return [p for p in self.pieces if p.verified and p.in_repo and not is_personal(p.path)]

    @property
    def checked_characters(self) -> int:
        return sum(len(piece.text + piece.cut) for piece in self.checked_pieces)


def audit(
    root: str, config: Config, agents: Sequence[str] = (), with_home: bool = False
) -> list[Floor]:
    hosts = hosts_named(agents or config.agents) or HOSTS
    return [Floor(host, always_on(host, root, with_home), config.budgets.floor) for host in hosts]


def verdict(floors: list[Floor]) -> str:
    worst = max(floors, key=lambda floor: floor.checked_characters)
    state = "; over budget, see `docmap floor`" if worst.checked_characters > worst.budget else ""
    return (
        f"{worst.checked_characters:,} of {worst.budget:,} characters on every turn"
        f" ({worst.host.name}){state}"
    )


def overruns(floors: list[Floor]) -> Iterator[tuple[str, str]]:
    """The largest file of the agents that are over budget, and what to tell the user."""
    by_file = defaultdict(list)
    for floor in floors:
        if floor.checked_characters > floor.budget:
            largest = max(floor.checked_pieces, key=lambda piece: len(piece.text + piece.cut))
            by_file[largest.path].append(f"{floor.host.name} {floor.checked_characters:,}")
    for path, sizes in by_file.items():
        yield (
            path,
            (
                f"always-on text is over the budget of {floors[0].budget:,} characters"
                f" ({', '.join(sizes)}). See `docmap floor`."
            ),
        )


def sees_shell(pieces: list[Piece]) -> bool:
    return any(piece.has_shell for piece in pieces)


def advice(floor: Floor, root: str, shell_file: str | None) -> Iterator[str]:
    host, pieces = floor.host, floor.pieces
    if shell_file and not sees_shell(pieces):
        yield f"never sees the shell. {_way_to_the_shell(host, root, shell_file)}"
    for piece in pieces:
        if piece.cut:
            lost = (
                ", the shell with it"
                if END in piece.cut and START in piece.text + piece.cut
                else ""
            )
            yield (
                f"cuts off the last {len(piece.cut.encode()):,} bytes of {piece.path}{lost}: its"
                f" limit is {host.byte_limit:,} bytes."
            )
    yield from _repeats(pieces)
    for tokens, ref in sorted(_movable(pieces), reverse=True)[:_SUGGESTIONS]:
        yield (
            f"move {ref} ({tokens:,} tokens) to a doc, to load on demand: saves {tokens * STEPS:,}"
            f" tokens over {STEPS} steps."
        )


def _way_to_the_shell(host: Host, root: str, shell_file: str) -> str:
    own = [load for load in host.loads if load.glob == shell_file]
    if own and not overriding_files(own[0], root):
        return "Run `docmap build`."
    if host.import_into:
        return f"Run `docmap init --agent {host.key}`."
    cause = f"{overriding_files(own[0], root)[0]} hides" if own else "It does not load"
    return f"{cause} {shell_file}: set `shell:` in docmap.yaml to a file listed above."


def _repeats(pieces: list[Piece]) -> Iterator[str]:
    first_seen: dict[str, int] = {}
    repeated: dict[tuple[int, int], int] = defaultdict(int)
    for number, piece in enumerate(pieces):
        for line in map(str.strip, piece.text.split("\n")):
            if (
                len(line.encode()) >= _DISTINCTIVE_LINE
                and first_seen.setdefault(line, number) != number
            ):
                repeated[first_seen[line], number] += len(line)
    for (first, second), characters in repeated.items():
        if characters >= min(_REPEATED_CHARACTERS, len(pieces[second].text) / 2):
            yield (
                f"loads {characters:,} characters twice, in {pieces[first].path} and"
                f" {pieces[second].path}. Keep one copy."
            )


def _movable(pieces: list[Piece]) -> Iterator[tuple[int, str]]:
    for piece in pieces:
        if piece.role in ("instructions", "import", "rule"):
            document = read_document(piece.path, piece.source, MARKDOWN)
            for section in document.outline.sections:
                # The blocks leave out the shell, which cannot be moved.
                texts = [s.text for block in document.blocks[section.row] for s in block.statements]
                if (tokens := count_tokens("\n".join(texts))) >= _MOVABLE_TOKENS:
                    yield tokens, section_ref(piece.path, section.anchor, section.line)
