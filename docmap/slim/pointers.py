"""The line that is left where text has moved out, and the title that it gets."""

import re
from collections.abc import Sequence

from docmap.escaping import as_plain_text
from docmap.layers.shell.wording import short_title, without_asides

LONGEST_POINTER = 230  # characters
_TOPICS_WIDTH = 80
_TITLE_WIDTH = 48
_POINTER = re.compile(r"(When .*, read \[.*\]\(.*\)\.|涉及.*时，先读 \[.*\]\(.*\)。)\s*")


def pointer(title: str, topics: Sequence[str], link: str, is_chinese: bool) -> str:
    titles = [one for one in dict.fromkeys(map(bare_title, topics)) if one and one != title]
    named: list[str] = []
    for topic in titles:
        if len(", ".join([*named, topic])) <= _TOPICS_WIDTH and not topic.endswith("…"):
            named.append(topic)
    more = "…" * (0 < len(named) < len(titles))
    if is_chinese:
        return f"涉及{'、'.join(named) or '相关内容'}{more}时，先读 [{title}]({link})。"
    if not named:
        return f"When your task touches its subject, read [{title}]({link})."
    return f"When working on {', '.join(named)}{more}, read [{title}]({link})."


def is_pointer(text: str) -> bool:
    return _POINTER.fullmatch(text) is not None


def bare_title(title: str) -> str:
    """Without markup, asides and numbering."""
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", title).replace("*", "")
    text = re.sub(r"^[0-9.]+\s+|\{#.*\}", "", without_asides(as_plain_text(text)))
    return short_title(" ".join(text.split()).strip(" :："), _TITLE_WIDTH)
