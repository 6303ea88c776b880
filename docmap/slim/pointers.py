"""The line that is left where text has moved out, and the title that it gets."""

import re
from collections.abc import Sequence

from docmap.layers.shell.wording import plain, short_title, without_asides

LONGEST_POINTER = 230  # characters
_TOPICS_WIDTH = 80
_TITLE_WIDTH = 48
_POINTER = re.compile(r"(When working on .*, read \[.*\]\(.*\)\.|涉及.*时，先读 \[.*\]\(.*\)。)\s*")


def pointer(title: str, topics: Sequence[str], link: str, is_chinese: bool) -> str:
    named: list[str] = []
    for topic in dict.fromkeys(filter(None, map(bare_title, topics))):
        if len(", ".join([*named, topic])) <= _TOPICS_WIDTH:
            named.append(topic)
    more = "…" * (0 < len(named) < len(set(topics)))
    if is_chinese:
        return f"涉及{'、'.join(named) or title}{more}时，先读 [{title}]({link})。"
    return f"When working on {', '.join(named) or 'this'}{more}, read [{title}]({link})."


def is_pointer(text: str) -> bool:
    return _POINTER.fullmatch(text) is not None


def bare_title(title: str) -> str:
    """Without markup, asides and numbering."""
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", title).replace("*", "")
    text = re.sub(r"^[0-9.]+\s+|\{#.*\}", "", without_asides(plain(text)))
    return short_title(" ".join(text.split()).strip(" :："), _TITLE_WIDTH)
