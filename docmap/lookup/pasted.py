"""Getting at the error in a pasted traceback or log."""

import re

_LONG = 600  # characters; a shorter question is taken as it stands, less any stack frames
_FRAMES = r"""(?xm)
      Traceback\ \(most\ recent\ call\ last\):
    | File\ "[^"\n]*",\ line\ \d+(?:,\ in\ \S+)?(?:\n[ ]{4,}(?!File\ ").*)*   # Python
    | ^[ \t]*(?:at\ \S.*(?:\)|:\d+)|\.\.\.\ \d+\ (?:more|common.*))[ \t]*$     # Java, JavaScript
    | ^[ \t]*(?:\#\d+\ .*|from\ \S+:\d+:in\ .*)$                               # C, PHP, Ruby
    | ^\S+\(.*\)\n\t\S+\.go:\d+.*$                                             # Go
"""
_ERROR_LINE = r"(?i)error|exception|fatal|panic|fail|denied|refused|cannot|错误|异常|失败"
_TIMESTAMP = r"\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d[\d.,:+Z]*"


def essence(question: str) -> str:
    """The question without stack frames; and of a long log, its error lines and its two ends."""
    if len(question) < 100 and "\n" not in question:
        return question
    text = re.sub(_TIMESTAMP, "", re.sub(_FRAMES, "", question))
    lines = list(dict.fromkeys(filter(None, map(str.strip, text.split("\n")))))
    if len(text) > _LONG and (errors := [line for line in lines if re.search(_ERROR_LINE, line)]):
        # Whoever pasted it may have asked something above or below it.
        ends = [line for line in (lines[0], lines[-1]) if line.endswith(("?", "？", ":", "："))]
        lines = list(dict.fromkeys([*ends, *errors[:2], *errors[-3:]]))
    return "\n".join(lines) or question
