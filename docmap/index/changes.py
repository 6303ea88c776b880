"""Comparing the disk with what the index last saw."""

import json
import os
from dataclasses import dataclass, field, fields

from docmap.errors import UnreadableError
from docmap.git import git_bytes
from docmap.index.records import CatalogRow, Job, digest, to_json
from docmap.scan.formats import format_of, is_doc_by_name
from docmap.scan.listing import Listing
from docmap.scan.stamps import UNSETTLED, settled_stamp
from docmap.textfile import MAX_FILE_BYTES, check_size, read_bytes

_OPENING_BYTES = 1_000_000  # of a file over the limit, to tell whether it is a doc


@dataclass(slots=True)
class Inventory:
    """Every file that may be a doc. It can be long, so only an update or a build reads it."""

    listing: Listing = field(default_factory=Listing)
    others: dict[str, int] = field(default_factory=dict)  # stamps of those that are no docs

    def to_json(self) -> bytes:
        listing = {one.name: getattr(self.listing, one.name) for one in fields(Listing)}
        return to_json({"listing": listing, "others": self.others})

    @classmethod
    def from_json(cls, data: bytes) -> Inventory:
        stored = json.loads(data)
        return cls(Listing(**stored["listing"]), stored["others"])


@dataclass(slots=True)
class Changes:
    stamps: dict[str, int] = field(default_factory=dict)  # of the docs
    others: dict[str, int] = field(default_factory=dict)  # of the other files
    jobs: dict[str, Job] = field(default_factory=dict)  # for the docs whose content may be new


def find_changes(
    root: str,
    listing: Listing,
    before: Inventory,
    old_stamps: dict[str, int],
    catalog: dict[str, CatalogRow],
) -> Changes:
    changes = Changes()
    for path in listing.paths:
        stamp, blob = settled_stamp(os.path.join(root, path)), listing.left_out.get(path, "")
        is_comparable = stamp != UNSETTLED and blob == before.listing.left_out.get(path, "")
        is_same_other = is_comparable and stamp == before.others.get(path)
        if is_comparable and stamp == old_stamps.get(path):
            changes.stamps[path] = stamp
        elif is_same_other or not (is_doc_by_name(path) or _looks_like_a_doc(root, path, blob)):
            changes.others[path] = stamp
        else:
            changes.stamps[path] = stamp
            if not _has_digest(root, path, blob, catalog.get(path)):
                changes.jobs[path] = job_for(root, path, blob)
    return changes


def job_for(root: str, path: str, blob: str) -> Job:
    try:
        return Job(path, os.path.getsize(os.path.join(root, path)), blob)
    except OSError:
        return Job(path, 0, blob)


def content_of(root: str, path: str, blob: str) -> bytes:
    if not blob:
        if os.path.islink(location := os.path.join(root, path)):
            raise UnreadableError("became a symlink while it was being mapped")
        return read_bytes(location)
    if (data := git_bytes(root, "cat-file", "blob", blob)) is None:
        raise UnreadableError("this sparse checkout has not fetched it")
    check_size(len(data))
    return data


def _has_digest(root: str, path: str, blob: str, row: CatalogRow | None) -> bool:
    try:
        return row is not None and row.digest == digest(content_of(root, path, blob))
    except UnreadableError:
        return False


def _looks_like_a_doc(root: str, path: str, blob: str) -> bool:
    location = os.path.join(root, path)
    try:
        if blob or os.path.getsize(location) <= MAX_FILE_BYTES:
            return format_of(path, content_of(root, path, blob)) is not None
        with open(location, "rb") as file:
            return format_of(path, file.read(_OPENING_BYTES)) is not None
    except OSError, UnreadableError:
        return False
