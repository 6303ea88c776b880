"""What the disk looked like when the index was last brought up to date."""

import json
import os
from typing import NamedTuple

from docmap.config import Config
from docmap.scan.stamps import UNSETTLED, stamp


class Manifest(NamedTuple):
    identity: str  # of the program, root and folder that made it; any other's index is rebuilt
    config: Config
    sources: dict[str, int]  # stamps of all that the list of files depends on
    files: dict[str, int]  # stamps of the files
    nested_repositories: list[str]  # folders with a final slash
    unlisted: dict[str, str]  # what could not be listed -> why
    unread: dict[str, str]  # what could not be read -> why
    # Tantivy's own statistics go on counting deleted entries, so we keep the true ones.
    entries: int
    length: int
    has_deletions: bool

    @classmethod
    def empty(cls, identity: str) -> "Manifest":
        return cls(identity, Config(), {}, {}, [], {}, {}, 0, 0, False)

    @classmethod
    def from_json(cls, data: bytes) -> "Manifest":
        identity, config, *rest = json.loads(data)
        return cls(identity, Config.from_json(config), *rest)

    @property
    def skipped(self) -> dict[str, str]:
        return self.unlisted | self.unread

    @property
    def is_settled(self) -> bool:
        return UNSETTLED not in self.files.values() and UNSETTLED not in self.sources.values()

    def lists_the_files_of(self, root: str) -> bool:
        return bool(self.sources) and _unchanged(root, self.sources)

    def describes(self, root: str) -> bool:
        return self.lists_the_files_of(root) and _unchanged(root, self.files)


def _unchanged(root: str, stamps: dict[str, int]) -> bool:
    prefix = os.path.join(root, "")
    return all(stamp(prefix + path) == recorded for path, recorded in stamps.items())
