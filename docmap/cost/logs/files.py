"""Streaming one log file through the reader for its format."""

import io
import json
from collections.abc import Generator, Iterator
from compression.zstd import ZstdDecompressor, ZstdError
from contextlib import closing, suppress
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import orjson

from docmap.cost.logs.claude import ClaudeReader
from docmap.cost.logs.codex import CodexReader
from docmap.cost.logs.dsh import DshReader
from docmap.cost.logs.reader import MALFORMED, Reader
from docmap.cost.logs.records import LogFile
from docmap.errors import UnreadableError

READERS: tuple[type[Reader], ...] = (DshReader, ClaudeReader, CodexReader)
MAX_LINE_BYTES = 64_000_000
_OPENING_LINES = 200  # a log shows its format within these
_BUFFER = 1 << 20
_PACKED_CHUNK = 1 << 14
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # opens every frame
_TORN = b"(torn)\n"


class _Opening(NamedTuple):
    reader: type[Reader]
    folder: str  # where the agent worked; it may be empty


def read_log(path: str) -> LogFile:
    """The file may be several logs joined end to end, even of different agents."""
    torn = unknown = 0
    with closing(_lines(path)) as lines:
        opening, first_lines = _recognise(lines)
        readers = [reader := opening.reader(path)]
        for record in _records(chain(first_lines, lines)):
            if record is None:
                torn += 1
                continue
            if _takes(reader, record):
                continue
            another = _opening_in(record)
            if another and _takes(next_reader := another.reader(path), record):
                readers.append(reader := next_reader)
            else:
                unknown += 1
    return LogFile([chat for reader in readers for chat in reader.finish()], torn, unknown)


def working_folder(path: str) -> str:
    with closing(_lines(path)) as lines:
        opening, _ = _recognise(lines)
    return opening.folder


def _records(lines: Iterator[bytes]) -> Iterator[Any]:
    """None stands for a torn one."""
    for line in lines:
        try:
            yield orjson.loads(line)
        except ValueError:
            if not line.isspace():
                yield from _parse_leniently(line) or [None]


def _takes(reader: Reader, record: Any) -> bool:
    try:
        return reader.take(record)
    except MALFORMED:
        return False


def _recognise(lines: Iterator[bytes]) -> tuple[_Opening, list[bytes]]:
    """The log's format, and the lines that were used up to find it."""
    first_lines = []
    for line in islice(lines, _OPENING_LINES):
        first_lines.append(line)
        if opening := next(filter(None, map(_opening_in, _parse_leniently(line))), None):
            return opening, first_lines
    raise UnreadableError("not a log of DSH, Claude Code, Codex or OpenCode")


def _opening_in(record: Any) -> _Opening | None:
    for reader in READERS:
        with suppress(*MALFORMED):
            if (folder := reader.folder_of(record)) is not None:
                return _Opening(reader, str(folder))
    return None


def _parse_leniently(line: bytes) -> list[Any]:
    """The records of a line that orjson refuses; none if it is torn.

    Agents cut long text in the middle of a surrogate pair. And where two logs were joined, the
    last record of one may share a line with the first of the next.
    """
    records, position, decoder = [], 0, json.JSONDecoder()
    try:
        text = line.decode(json.detect_encoding(line), "surrogatepass").strip()
        while position < len(text):
            record, position = decoder.raw_decode(text, position)
            records.append(record)
    except MALFORMED:
        return []
    return records


def _lines(path: str) -> Generator[bytes]:
    try:
        with io.BufferedReader(io.FileIO(path), _BUFFER) as file:
            if file.peek(4).startswith(_ZSTD_MAGIC):
                yield from _unpacked_lines(file)
            else:
                yield from iter(lambda: file.readline(MAX_LINE_BYTES), b"")
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error


def _unpacked_lines(file: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame: the library's own stream hides a torn frame, and ends at a bad one."""
    frame, unfinished = None, bytearray()
    while packed := file.read(_PACKED_CHUNK):
        while packed:
            frame = frame or ZstdDecompressor()
            try:
                text = frame.decompress(packed)
            except ZstdError:
                _, magic, rest = packed[1:].partition(_ZSTD_MAGIC)
                text, frame, packed = _TORN, None, magic + rest
            else:
                frame, packed = (None, frame.unused_data) if frame.eof else (frame, b"")
            unfinished += text
            if b"\n" in text or len(unfinished) > MAX_LINE_BYTES:
                *lines, last = bytes(unfinished).split(b"\n")
                unfinished = bytearray(last[:MAX_LINE_BYTES] if lines else _TORN[:-1])
                yield from filter(None, lines)
    if unfinished or frame:
        yield bytes(unfinished) or _TORN
