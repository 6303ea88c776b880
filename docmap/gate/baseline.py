"""What each query of a set found when it was last accepted."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from docmap.errors import DocmapError
from docmap.safewrite import write_file
from docmap.setfiles import BASELINE_SUFFIX
from docmap.textfile import read_text

Key = tuple[str, str, tuple[str, ...], bool]
_VERSION = 1
_STATUSES = ("ok", "weak", "none")  # from best to worst


class Result(NamedTuple):
    """What a baseline keeps of one query. These names are those of the stored format."""

    query: str
    terms: str
    expect: Sequence[str]
    absent: bool
    status: str
    rank: int | None  # of the first expected hit, from 1
    first: str | None  # the best hit

    @property
    def key(self) -> Key:
        return self.query, self.terms, tuple(self.expect), self.absent

    @property
    def is_miss(self) -> bool:
        return self.status == "ok" if self.absent else bool(self.expect) and not self.rank

    def is_worse_than(self, before: Result) -> bool:
        if self.absent:
            return self.status == "ok" and before.status != "ok"
        if self.expect and before.rank:
            if not self.rank or self.rank > before.rank:
                return True
        elif self.expect:  # a miss has nothing to lose, and admitting it is no loss
            return False
        return _STATUSES.index(self.status) > _STATUSES.index(before.status)

    def __str__(self) -> str:
        parts = [self.status]
        if self.expect:
            parts.append(
                f"expected hit at rank {self.rank}" if self.rank else "expected hit missing"
            )
        return ", ".join([*parts, f"first {self.first or 'nothing'}"])


def baseline_path(set_file: str) -> str:
    return set_file + BASELINE_SUFFIX


def save_baseline(set_file: str, results: list[Result]) -> None:
    """A query a line, so that a diff shows which ones moved."""
    rows = ",\n".join(json.dumps(result._asdict(), ensure_ascii=False) for result in results)
    if os.path.islink(path := baseline_path(set_file)):
        raise DocmapError(f"{path} is a symlink. Remove it, and a file will be written there.")
    write_file(path, f'{{"version": {_VERSION}, "queries": [\n{rows}\n]}}\n'.encode())


def load_baseline(set_file: str) -> dict[Key, Result]:
    if not os.path.exists(path := baseline_path(set_file)):
        return {}
    try:
        stored = json.loads(read_text(path, path))
        if stored["version"] != _VERSION:
            raise DocmapError(
                f"{path} has format version {stored['version']}. Upgrade docmap to read it."
            )
        results = [Result(**row) for row in stored["queries"]]
        if any(r.status not in _STATUSES or not isinstance(r.rank, int | None) for r in results):
            raise ValueError
        return {result.key: result for result in results}
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise DocmapError(
            f"{path}:{line}: not a valid baseline. Write it again with --update-baseline."
        ) from error
