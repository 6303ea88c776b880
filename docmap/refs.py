"""References to a place in a doc: `path#anchor`, or `path:line`."""

import re

LONGEST_ANCHOR = 120  # bytes


def section_ref(path: str, anchor: str, line: int) -> str:
    """A section whose anchor is missing, or too long to be worth printing, goes by its line."""
    return f"{path}#{anchor}" if 0 < len(anchor.encode()) <= LONGEST_ANCHOR else f"{path}:{line}"


def command(*words: str) -> str:
    """A docmap command that can be pasted into a shell."""
    return " ".join(["docmap", *map(_quoted, words)])


def _quoted(word: str) -> str:
    # Unlike `shlex.quote`, this leaves Chinese and `#` bare: they are safe, and quotes cost tokens.
    if re.fullmatch(r"[\w./-][\w./#:@%+,=-]*", word):
        return word
    if re.fullmatch(r"""[^"$`\\!%]*""", word):  # the only quotes that cmd.exe knows
        return f'"{word}"'
    return "'" + word.replace("'", "'\"'\"'") + "'"
