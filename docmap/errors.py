"""The errors that docmap raises on purpose."""

from collections.abc import Iterable


class DocmapError(Exception):
    """Something that the user can put right. The message is one line: the cause, then the fix."""


class UnreadableError(DocmapError):
    """A file that is not text, or is past a limit. The message leaves out the file's name."""


class NotADocError(Exception):
    """A file that has a doc's suffix but other content, as most JSON and YAML files do."""


def did_you_mean(wanted: str, known: Iterable[str]) -> str:
    """Advice for a wrong choice among a few: the nearest one, or else all of them."""
    from difflib import get_close_matches

    choices = list(known)
    if nearest := get_close_matches(wanted, choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Use one of: {', '.join(choices)}." if choices else "There is none to choose from."
