"""Where moved text goes: into a new doc that git keeps and the map holds."""

import os
from collections.abc import Iterator
from itertools import count

from docmap.config import CONFIG_FILE, Config
from docmap.errors import DocmapError
from docmap.filenames import folders_to, resolve_inside
from docmap.git import git
from docmap.scan.patterns import Patterns
from docmap.scan.slugs import word_slug
from docmap.textfile import read_or_empty

# Not under docs/, which is often published as a site.
FOLDER = "agent-docs"
_WORDS_IN_NAME = 4
_SMALL_WORDS = ("a", "an", "and", "as", "for", "in", "is", "of", "on", "or", "the", "to", "with")


class DocNamer:
    def __init__(self, root: str, config: Config) -> None:
        self._root = root
        self._config = config
        self._taken: set[str] = set()
        self._folders: dict[str, str] = {}
        self.in_the_way: set[str] = set()  # files that exist, and hold something else

    def start_over(self) -> None:
        self._taken.clear()

    def name(self, source: str, title: str) -> str:
        """It may be that of a file which exists, since an interrupted run may have written it."""
        if source not in self._folders:
            self._folders[source] = self._folder_for(source)
        words = [word for word in word_slug(title).split("-") if word not in _SMALL_WORDS]
        stem = self._folders[source] + ("-".join(words[:_WORDS_IN_NAME]) or "notes")
        # Agents would load a doc that is named like an instruction file.
        stem += "-notes" * stem.endswith(("/agents", "/agent", "/claude", "/gemini", "/skill"))
        names = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in count(1))
        name = next(one for one in names if one not in self._taken and one not in self.in_the_way)
        self._taken.add(name)
        return name

    def is_free_for(self, path: str, data: bytes) -> bool:
        file = os.path.join(self._root, path)
        is_ours = os.path.isfile(file) and not os.path.islink(file) and read_or_empty(file) == data
        return is_ours or not os.path.lexists(file)

    def _folder_for(self, source: str) -> str:
        for folder in self._folders_near(source):
            if self._is_mapped(f"{folder}a.md"):
                return folder
        raise DocmapError(
            f"a doc in {FOLDER}/ would not be mapped. Let .gitignore and {CONFIG_FILE} admit it."
        )

    def _folders_near(self, source: str) -> Iterator[str]:
        """Beside the file, but outside any agent's own folder, whose files it may all load."""
        near = ["", *(one for one in folders_to(source) if "/." not in f"/{one}")][-1]
        yield f"{near}{FOLDER}/"
        for included in (pattern.partition("*")[0].strip("/") for pattern in self._config.include):
            if included and os.path.isdir(os.path.join(self._root, included)):
                yield f"{included}/{FOLDER}/{near}"

    def _is_mapped(self, path: str) -> bool:
        include, exclude = self._config.include, self._config.exclude
        return (
            resolve_inside(self._root, path) == path
            and (not include or Patterns(include).covers(path))
            and not Patterns(exclude).covers(path)
            and git(self._root, "check-ignore", "--", path) is None
        )
