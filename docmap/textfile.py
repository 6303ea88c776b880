"""Reading users' text files, and rewriting them without disturbing what we don't own."""

import codecs
import contextlib
import os
import stat
from collections.abc import Callable
from typing import NamedTuple

from docmap.errors import DocmapError, UnreadableError

MAX_FILE_BYTES = 10_000_000
_BOMS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


class Decoded(NamedTuple):
    text: str  # with the file's own line ends
    encoding: str = "utf_8"
    bom: bytes = b""

    @property
    def newline(self) -> str:
        first = self.text.partition("\n")[0]
        return "\r\n" if first.endswith("\r") else "\r" if "\r" in first else "\n"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def read_bytes(path: str) -> bytes:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):  # opening a pipe would hang
            raise UnreadableError("not a regular file")
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise UnreadableError(f"over the limit of {MAX_FILE_BYTES // 10**6} MB; split it")
            return file.read()
    except OSError as error:
        raise UnreadableError(str(error.strerror).lower()) from error


def decode(data: bytes) -> Decoded:
    from charset_normalizer import from_bytes

    # Given a free choice of encodings, the library misreads some valid UTF-8. Among these few,
    # decoding the whole file all but decides it, so a small sample is enough to judge by.
    matches = from_bytes(data, steps=1, chunk_size=64, cp_isolation=["utf_8", "utf_16", "gb18030"])
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise UnreadableError("not UTF-8, UTF-16 or GBK text; save it as UTF-8")
    bom = next(filter(data.startswith, _BOMS), b"")
    return Decoded(str(match).removeprefix("\ufeff"), _BOMS.get(bom, match.encoding), bom)


def unix_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_or_empty(path: str) -> bytes:
    return read_bytes(path) if os.path.exists(path) else b""


def read_text(path: str, name: str) -> str:
    """The text of the file that the user knows as `name`, with LF line ends."""
    try:
        return unix_newlines(decode(read_bytes(path)).text)
    except UnreadableError as error:
        raise DocmapError(f"{name}: {error}") from error


def resolve_inside(root: str, path: str) -> str | None:
    """Where `path` leads through any symlinks, relative to `root`; None if that is outside."""
    target = os.path.realpath(os.path.join(root, path))
    prefix = os.path.join(root, "")
    if not os.path.join(target, "").startswith(prefix):
        return None
    return target[len(prefix) :].replace(os.sep, "/")


def rewrite(path: str, edit: Callable[[Decoded], str]) -> bool:
    """Put a file's text through `edit`, keeping its encoding. Returns whether it changed.

    A missing file reads as empty. If the user saves meanwhile, their text is edited afresh.
    """
    while True:
        before = read_or_empty(path)
        old = decode(before)
        new = edit(old)
        if new == old.text:
            return False
        if old.encode(old.text) != before:
            raise UnreadableError("its encoding would not survive a rewrite; save it as UTF-8")
        if write_atomically(path, old.encode(new), expected=before):
            return True


def write_atomically(path: str, data: bytes, expected: bytes | None = None) -> bool:
    """Replace a file in one step, unless it no longer holds `expected`."""
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must stay one
        with open(path, "wb") as stream:
            return stream.write(data) == len(data)
    path = os.path.realpath(path)
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.docmap-tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(draft, "xb") as file:
            if os.path.exists(path):
                _copy_access(os.stat(path), draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if expected is not None and expected != read_or_empty(path):
            return False
        os.replace(draft, path)
        return True
    except OSError as error:
        raise DocmapError(
            f"cannot write {name} ({str(error.strerror).lower()}). It is unchanged."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


def _copy_access(original: os.stat_result, path: str) -> None:
    os.chmod(path, stat.S_IMODE(original.st_mode))
    with contextlib.suppress(AttributeError, PermissionError):  # only root can, and not on Windows
        os.chown(path, original.st_uid, original.st_gid)
