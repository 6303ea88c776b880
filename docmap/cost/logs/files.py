"""Streaming one log file through the reader for its format."""

import io
import json
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import orjson
import zstandard

from docmap.cost.logs.claude import ClaudeReader
from docmap.cost.logs.codex import CodexReader
from docmap.cost.logs.dsh import DshReader
from docmap.cost.logs.reader import Reader
from docmap.cost.logs.records import Conversation
from docmap.errors import UnreadableError

READERS: tuple[type[Reader], ...] = (DshReader, ClaudeReader, CodexReader)
MAX_LINE_BYTES = 64_000_000
_OPENING_LINES = 200  # a log shows its format within these
_BUFFER = 1 << 20
_PACKED_CHUNK = 1 << 14
_TORN = b"(torn)\n"
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class LogFile(NamedTuple):
    conversations: list[Conversation]
    torn: int  # lines that are not whole records
    unknown: int  # records of a type or shape that we don't know


def read_log(path: str) -> LogFile:
    torn = unknown = 0
    with closing(_lines(path)) as lines:
        reader_class, _, opening = _recognise(lines)
        reader = reader_class(path)
        take, loads = reader.take, orjson.loads
        for line in chain(opening, lines):
            try:
                record = loads(line)
            except ValueError:
                if (record := _parse_leniently(line)) is None:
                    torn += not line.isspace()
                    continue
            try:
                unknown += not take(record)
            except _MALFORMED:
                unknown += 1
    return LogFile(reader.finish(), torn, unknown)


def working_folder(path: str) -> str:
    with closing(_lines(path)) as lines:
        return _recognise(lines)[1]


def _recognise(lines: Iterator[bytes]) -> tuple[type[Reader], str, list[bytes]]:
    opening = []
    for line in islice(lines, _OPENING_LINES):
        opening.append(line)
        record = _parse_leniently(line)
        for reader in READERS:
            try:
                if (folder := reader.folder_of(record)) is not None:
                    return reader, str(folder), opening
            except _MALFORMED:
                continue
    raise UnreadableError("not a log of DSH, Claude Code or Codex")


def _parse_leniently(line: bytes) -> Any:
    """Agents cut long text in the middle of a surrogate pair, which orjson refuses."""
    try:
        return json.loads(line)
    except _MALFORMED:
        return None


def _lines(path: str) -> Generator[bytes, None, None]:
    try:
        with io.BufferedReader(io.FileIO(path), _BUFFER) as file:
            if file.peek(4).startswith(zstandard.FRAME_HEADER):
                yield from _unpacked_lines(file)
            else:
                yield from iter(lambda: file.readline(MAX_LINE_BYTES), b"")
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error


def _unpacked_lines(file: IO[bytes]) -> Iterator[bytes]:
    """Frame by frame: the library's own stream hides a torn frame, and ends at a bad one."""
    context = zstandard.ZstdDecompressor()
    frame, unfinished = None, bytearray()
    while packed := file.read(_PACKED_CHUNK):
        while packed:
            frame = frame or context.decompressobj()
            try:
                text = frame.decompress(packed)
            except zstandard.ZstdError:
                _, magic, rest = packed[1:].partition(zstandard.FRAME_HEADER)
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
