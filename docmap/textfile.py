"""Reading users' text files."""

import codecs
import os
import re
import stat
from typing import NamedTuple

from docmap.errors import DocmapError, UnreadableError

MAX_FILE_BYTES = 10_000_000
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16"),  # UTF-16 only with a BOM: any bytes pass for it
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp1251", "cp1252"),
)
_BOMS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}
# A pasted terminal log holds control characters, which chardet would take for binary data.
_CONTROLS = bytes([*range(1, 9), 11, 12, *range(14, 32), 127])
_CONTROLS_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


class Decoded(NamedTuple):
    """A file's text, with what it takes to write the file back as it was."""

    text: str  # with the file's own line ends
    encoding: str = "utf_8"
    bom: bytes = b""

    @property
    def newline(self) -> str:
        first_line = self.text.partition("\n")[0]
        if first_line.endswith("\r"):
            return "\r\n"
        return "\r" if "\r" in first_line else "\n"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def read_bytes(path: str) -> bytes:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # opening a pipe would hang
            raise UnreadableError("not a regular file")
        with open(path, "rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            return file.read()
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"over the limit of {MAX_FILE_BYTES // 10**6} MB; split it")


def read_or_empty(path: str) -> bytes:
    return read_bytes(path) if os.path.exists(path) else b""


def decode(data: bytes) -> str:
    """The text of a file that we only read, with LF line ends."""
    import chardet  # slow to load, and needed only when a file has changed

    encoding = chardet.detect(
        _telling_part(data).translate(_CONTROLS_AS_SPACES),
        include_encodings=_ENCODINGS,
        max_bytes=len(data) + 1,
        no_match_encoding=None,
        compat_names=False,
    )["encoding"]
    if encoding is None or "\0" in (text := data.decode(encoding, "replace")):
        raise UnreadableError("not text in a known encoding; save it as UTF-8")
    return unix_newlines(text.lstrip("\ufeff"))


def _telling_part(data: bytes) -> bytes:
    """Pages of English would outvote a few Chinese words, and make them out to be Western text."""
    if data.startswith(tuple(_BOMS)) or not re.search(rb"[\x80-\xff]{2}", data):
        return data
    return b"\n".join([line for line in data.split(b"\n") if not line.isascii()])


def decode_exactly(data: bytes, errors: str = "strict") -> Decoded:
    """The text of a file that we may write or that agents load, for which a guess will not do."""
    bom = next(filter(data.startswith, _BOMS), b"")
    encoding = _BOMS.get(bom, "utf_8")
    refusal = UnreadableError("it is not UTF-8, so agents misread it; save it as UTF-8")
    try:
        text = data[len(bom) :].decode(encoding, errors)
    except UnicodeDecodeError:
        raise refusal from None
    if "\0" in text:
        raise refusal
    return Decoded(text, encoding, bom)


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lines_with_ends(text: str) -> list[str]:
    """Unlike `str.splitlines`, this ends no line at a form feed."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def read_text(path: str, name: str) -> str:
    """The text of the file that the user knows as `name`, with LF line ends."""
    try:
        return decode(read_bytes(path))
    except UnreadableError as error:
        raise DocmapError(f"{name}: {error}") from error
