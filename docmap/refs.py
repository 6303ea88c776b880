"""References to a place in a doc: `path#anchor`, or `path:line`."""

import re


def section_ref(path: str, anchor: str, line: int) -> str:
    return f"{path}#{anchor}" if anchor else f"{path}:{line}"


def command(*words: str) -> str:
    """A docmap command that can be pasted into a shell."""
    return " ".join(["docmap", *map(_quoted, words)])


def _quoted(word: str) -> str:
    # Unlike `shlex.quote`, this leaves Chinese and `#` bare: they are safe, and quotes cost tokens.
    if re.fullmatch(r"[\w./-][\w./#:@%+,=-]*", word):
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"
