"""Streaming one log file through the reader for its format."""

import io
import json
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple

import orjson
import zstandard

from docmap.cost.readers.base import Reader
from docmap.cost.readers.claude import ClaudeReader
from docmap.cost.readers.codex import CodexReader
from docmap.cost.readers.dsh import DshReader
from docmap.cost.records import Conversation
from docmap.errors import UnreadableError

READERS: tuple[type[Reader], ...] = (DshReader, ClaudeReader, CodexReader)
MAX_LINE_BYTES = 64_000_000
_OPENING_LINES = 200  # a log shows its format within these
_BUFFER = 1 << 20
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
            stream: io.BufferedReader[Any] = file
            if file.peek(4).startswith(zstandard.FRAME_HEADER):  # DSH writes a frame at a time
                stream = io.BufferedReader(
                    zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
                )
            while line := stream.readline(MAX_LINE_BYTES):
                yield line
    except zstandard.ZstdError:
        yield b"a torn frame"
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error
