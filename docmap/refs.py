"""References to a place in a doc: `path#anchor`, or `path:line`."""

import re

_LONGEST_ANCHOR = 120  # bytes


def section_ref(path: str, anchor: str, line: int) -> str:
    # A paragraph with `---` right under it is a heading, and has an anchor to match.
    return f"{path}#{anchor}" if 0 < len(anchor.encode()) <= _LONGEST_ANCHOR else f"{path}:{line}"


def command(*words: str) -> str:
    """A docmap command that can be pasted into a shell."""
    return " ".join(["docmap", *map(_quoted, words)])


def _quoted(word: str) -> str:
    # Unlike `shlex.quote`, this leaves Chinese and `#` bare: they are safe, and quotes cost tokens.
    if re.fullmatch(r"[\w./-][\w./#:@%+,=-]*", word):
        return word
    return "'" + word.replace("'", "'\"'\"'") + "'"
