"""How often each doc changes, from git's history."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from docmap.git import git
from docmap.scan.formats import FORMATS, is_doc_by_name

VERSIONS = 50  # the latest commits that touch any doc
_DYNAMIC = 0.30
_MOST_NAMED = 200  # a command line has its limits


class Stability(NamedTuple):
    """Sorts the steadiest first."""

    instability: float = 0
    edits: int = 0

    @property
    def is_volatile(self) -> bool:
        return self.instability > _DYNAMIC


def instability(versions: Sequence[str]) -> float:
    """One less the share of the commonest form, with numbers and white space normalised."""
    forms = {text: " ".join(re.sub(r"\d[\d,.:/-]*", "0", text).split()) for text in set(versions)}
    commonest = max(Counter(forms[text] for text in versions).values())
    return (len(versions) - commonest) / len(versions)


def stabilities(root: str, paths: Collection[str]) -> dict[str, Stability]:
    """Of the files that were edited lately. Versions from before a file existed don't count."""
    options = (
        f"-n {VERSIONS} --first-parent --raw --no-renames --no-abbrev --relative -z --format=%x01"
    )
    # Most JSON or SQL files are no docs, so those that are go by name.
    endings = [ending for format in FORMATS if not format.recognise for ending in format.endings]
    named = [f":(literal){path}" for path in paths if not is_doc_by_name(path)][:_MOST_NAMED]
    pathspecs = ["*rules", *(f":(icase)*{ending}" for ending in endings), *named]
    commits = (git(root, "log", *options.split(), "--", *pathspecs) or "").split("\x01")[1:]
    blobs: dict[str, list[str]] = defaultdict(list)  # a file's, newest first, one for each commit
    earlier: dict[str, str] = {}
    for age, commit in enumerate(commits, 1):
        for before, after, path in re.findall(r":\d+ \d+ (\w+) (\w+) \w+\0([^\0]+)\0", commit):
            if path in paths:
                blobs[path] += [after] * (age - len(blobs[path]))
                earlier[path] = before
    found = {}
    for path, versions in blobs.items():
        versions += [earlier[path]] * (len(commits) - len(versions))
        versions = [blob for blob in versions if blob.strip("0")]
        if len(distinct := set(versions)) > 1:
            texts = {blob: git(root, "cat-file", "blob", blob) or "" for blob in distinct}
            found[path] = Stability(
                instability([texts[blob] for blob in versions]), len(distinct) - 1
            )
    return found
