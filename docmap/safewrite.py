"""Changing users' files, so that a crash or a save at the same moment loses nothing."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

from docmap.errors import DocmapError
from docmap.git import is_left_out
from docmap.textfile import Decoded, decode_exactly, read_or_empty


def refuse_if_left_out(path: str) -> None:
    """Such a file reads as missing, and a new one would replace what git holds."""
    if is_left_out(path):
        raise DocmapError(
            "this sparse checkout leaves it out. Add it with `git sparse-checkout add`."
        )


def rewrite(path: str, edit: Callable[[Decoded], str]) -> bool:
    """Put a file's text through `edit`, keeping its encoding. Returns whether it changed.

    A missing file reads as empty. If the user saves meanwhile, their text is edited afresh.
    """
    refuse_if_left_out(path)
    while True:
        before = read_or_empty(path)
        old = decode_exactly(before)
        new = edit(old)
        if new == old.text:
            return False
        if write_file(path, old.encode(new), expected=before):
            return True


def write_file(path: str, data: bytes, expected: bytes | None = None) -> bool:
    """Give a file new content, unless it no longer holds `expected`.

    The content goes to a draft first, which then takes the file's place in one step. Where that
    would lose a hard link, an owner or an ACL, it is copied into the file instead.
    """
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must stay one
        with open(path, "wb") as stream:
            return stream.write(data) == len(data)
    path = os.path.realpath(path)
    with _draft_for(path) as draft:
        can_replace = not os.path.exists(path) or _make_alike(path, draft.name)
        _fill(draft, data)
        if expected is not None and expected != read_or_empty(path):
            return False
        if can_replace:
            os.replace(draft.name, path)
        else:
            _overwrite(path, data)
        return True


def put_file(path: str, data: bytes, may_replace: bool = False) -> None:
    """Make a file in one step. If it replaces a link, the other names keep their text."""
    with _draft_for(path) as draft:
        _fill(draft, data)
        if os.path.lexists(path) and not may_replace:
            raise FileExistsError(0, "it exists")
        os.replace(draft.name, path)


@contextlib.contextmanager
def _draft_for(path: str) -> Iterator[BinaryIO]:
    """An empty file beside it, which is gone afterwards."""
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.docmap-tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        with open(draft, "xb") as file:
            yield file
    except OSError as error:
        raise DocmapError(
            f"cannot write {name} ({str(error.strerror).lower()}). It is unchanged."
        ) from error
    finally:
        with contextlib.suppress(OSError):
            os.remove(draft)


def _fill(draft: BinaryIO, data: bytes) -> None:
    draft.write(data)
    draft.flush()
    os.fsync(draft.fileno())
    draft.close()


def _make_alike(original: str, draft: str) -> bool:
    """Give the draft the original's access rights. Returns whether it can stand in for it."""
    if sys.platform != "linux":  # elsewhere, Python cannot see a file's ACL
        return False
    status = os.stat(original)
    try:
        shutil.copystat(original, draft)  # on Linux this copies ACLs and extended attributes too
        os.chown(draft, status.st_uid, status.st_gid)
        alike = set(os.listxattr(draft)) == set(os.listxattr(original))
    except OSError:
        return False
    return alike and status.st_nlink == 1 and not os.path.ismount(original)


def _overwrite(path: str, data: bytes) -> None:
    """The file is never emptied first, and its old text is put back if the disk fills up."""
    with open(path, "r+b", buffering=0) as file:
        old = file.readall()
        try:
            file.seek(0)
            if file.write(data) != len(data):
                raise OSError(0, "the disk is full")
        except OSError:
            file.seek(0)
            file.write(old)
            file.truncate()
            raise
        file.truncate()
        os.fsync(file.fileno())
