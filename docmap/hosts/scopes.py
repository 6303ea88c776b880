"""When a rule applies, by its front matter."""

import glob
import re

from docmap.hosts.host import Load
from docmap.scan.markdown.frontmatter import FrontMatter

_EVERY_FILE = ("**", "**/*")
_MAX_ALTERNATIVES = 1000  # that a rule's braces are expanded into


def applies(load: Load, front: FrontMatter, place: str) -> bool:
    """When the agent works on `place`; or always, if that is empty."""
    patterns = _patterns(front.text(load.scope.lower()))
    match load.scope:
        case "paths":
            always = not patterns
        case "globs":
            always = front.text("alwaysapply").lower() == "true"
        case _:
            always = any(pattern in _EVERY_FILE for pattern in patterns)
    # A folder stands for any file in it, whatever its name.
    file = f"{place}*" if place.endswith("/") else place
    return always or (bool(place) and any(_matches(pattern, file) for pattern in patterns))


def is_offered(load: Load, front: FrontMatter) -> bool:
    """Whether the agent is sent its description, to ask for the rule by."""
    return load.scope == "globs" and bool(front.text("description")) and not front.text("globs")


def _patterns(listed: str) -> list[str]:
    """`src/*.{ts,tsx}, *.md` gives three."""
    waiting = re.findall(r"(?:\{[^{}]*\}|[^,])+", listed)
    patterns: list[str] = []
    while waiting and len(patterns) < _MAX_ALTERNATIVES:
        pattern = waiting.pop().strip(" \"'")
        if braces := re.search(r"\{([^{}]*)\}", pattern):
            before, after = pattern[: braces.start()], pattern[braces.end() :]
            waiting += [before + choice + after for choice in braces[1].split(",")]
        elif pattern:
            patterns.append(pattern.removeprefix("./").lstrip("/"))
    return patterns


def _matches(pattern: str, file: str) -> bool:
    """As in gitignore, a pattern without a slash holds in any folder, and a folder covers all."""
    anchored = pattern.rstrip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    return any(
        re.match(glob.translate(one, recursive=True, include_hidden=True, seps="/"), file)
        for one in (anchored, f"{anchored}/**")
    )
