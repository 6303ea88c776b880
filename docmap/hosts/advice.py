"""What is wrong with one agent's floor, and what to do about it."""

from collections import defaultdict
from collections.abc import Iterator

from docmap.hosts.files import Files
from docmap.hosts.floor import Floor
from docmap.hosts.loading import Piece
from docmap.scan.markdown.layout import END, START

# It stands in for the shell in an agent's own file, where importing the shell's would cost more.
REMINDER = 'Before you grep or open docs, run `docmap lookup "question"`. `docmap card` lists them.'

_REPEATED_CHARACTERS = 200
_DISTINCTIVE_LINE = 30


def advice(floor: Floor, files: Files, shell_file: str | None) -> Iterator[str]:
    if shell_file and not floor.sees_shell:
        yield _way_to_the_shell(floor, files, shell_file)
    for piece in floor.pieces:
        if piece.cut:
            has_shell = END in piece.cut and START in piece.text + piece.cut
            part = "the last" if piece.text else "all"
            yield (
                f"cuts off {part} {len(piece.cut.encode()):,} bytes of {piece.path}"
                f"{', the shell with it' if has_shell else ''}: its limit is"
                f" {floor.host.byte_limit:,} bytes."
            )
    yield from _repeats(floor.pieces)


def _way_to_the_shell(floor: Floor, files: Files, shell_file: str) -> str:
    host = floor.host
    if reminded := [piece.path for piece in floor.pieces if REMINDER in piece.text]:
        return (
            f"sees a reminder in place of the shell. To send all of {shell_file}, put"
            f" `@{shell_file}` into {reminded[0]}."
        )
    own = [load for load in host.loads if load.glob == shell_file]
    hiders = [name for load in own for name in load.unless if files.matches(files.root, name)]
    if (own and not hiders) or any(piece.file.real_path == shell_file for piece in floor.pieces):
        return "never sees the shell. Run `docmap build`."
    if host.import_into:
        return f"never sees the shell. Run `docmap init --agent {host.key}`."
    cause = f"{hiders[0]} hides" if hiders else "It does not load"
    return (
        f"never sees the shell. {cause} {shell_file}: set `shell:` in docmap.yaml to a file that"
        " it loads."
    )


def _repeats(pieces: list[Piece]) -> Iterator[str]:
    first_seen: dict[str, int] = {}
    repeated: dict[tuple[int, int], int] = defaultdict(int)
    for number, piece in enumerate(pieces):
        for line in map(str.strip, piece.text.split("\n")):
            is_distinctive = len(line.encode()) >= _DISTINCTIVE_LINE
            if is_distinctive and first_seen.setdefault(line, number) != number:
                repeated[first_seen[line], number] += len(line)
    for (first, second), characters in repeated.items():
        if characters >= min(_REPEATED_CHARACTERS, len(pieces[second].text) / 2):
            yield (
                f"loads {characters:,} characters twice, in {pieces[first].path} and"
                f" {pieces[second].path}. Keep one copy."
            )
