"""What the disk looked like when the index was last brought up to date."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from docmap.config import Config
from docmap.index.records import CatalogRow
from docmap.scan.stamps import UNSETTLED

# They decide where git finds its config, and so what it ignores.
_GIT_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM")


class Size(NamedTuple):
    """Tantivy's own statistics go on counting what was deleted, so we keep the true ones."""

    files: int
    passages: int
    length: int  # of all passages together

    @classmethod
    def of(cls, rows: Iterable[CatalogRow]) -> Size:
        listed = list(rows)
        passages, length = sum(r.passages for r in listed), sum(r.length for r in listed)
        return cls(len(listed), passages, length)


class Unmapped(NamedTuple):
    """Docs that were seen, but that no reader takes."""

    kind: str  # such as "PDF"
    folder: str
    files: int


class Manifest(NamedTuple):
    """Every call reads this, so it holds only what a lookup needs."""

    identity: str  # of the program, root and folder that made it; any other's index is rebuilt
    environment: list[str]  # as `git_environment` gave it
    config: Config
    sources: dict[str, int]  # stamps of all that the list of files depends on
    files: dict[str, int]  # stamps of the docs
    watched: dict[
        str, int
    ]  # stamps of some files that are no docs now, but that an edit could make so
    unlisted: dict[str, str]  # what could not be listed -> why
    unread: dict[str, str]  # docs that could not be read -> why
    unmapped: list[Unmapped]
    left_out: list[str]  # docs that a sparse checkout omits
    is_tracked: bool  # git tracks something under the root
    untracked: list[str]  # docs that git does not track
    private: list[str]  # docs that nothing committed or published may draw on
    emphasis: dict[str, int]  # 1 for docs that the config prefers, -1 for those that it demotes
    sizes: dict[str, Size]  # of all docs under "", and under a language those shown to its askers
    has_deletions: bool

    @classmethod
    def from_json(cls, data: bytes) -> Manifest:
        manifest = cls._make(json.loads(data))
        return manifest._replace(
            config=Config.from_json(list(manifest.config)),
            unmapped=list(map(Unmapped._make, manifest.unmapped)),
            sizes={language: Size._make(size) for language, size in manifest.sizes.items()},
        )

    @property
    def skipped(self) -> dict[str, str]:
        return self.unlisted | self.unread

    @property
    def is_settled(self) -> bool:
        return all(
            UNSETTLED not in one.values() for one in (self.sources, self.files, self.watched)
        )


def sizes_of(rows: Iterable[CatalogRow]) -> dict[str, Size]:
    listed = list(rows)
    languages = sorted({language for row in listed for language in row.hidden_from})
    return {
        language: Size.of(row for row in listed if language not in row.hidden_from)
        for language in ["", *languages]
    }


def git_environment() -> list[str]:
    return [os.environ.get(name, "") for name in _GIT_VARIABLES]
