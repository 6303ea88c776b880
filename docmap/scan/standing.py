"""Whether a doc is current, by what it says of itself and by where it lies."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from urllib.parse import unquote

from docmap.scan.document import Block, Link, Section, Standing, Statement
from docmap.scan.kinds import ARCHIVE_FOLDERS, lies_in

_PLAN_FOLDERS = {"plan", "plans", "proposal", "proposals", "proposed", "draft", "drafts", "草稿"}
_WORDS: dict[Standing, str] = {
    "superseded": r"super[sc]eded|replaced by|已?被.{0,60}?(?:取代|替代)|已取代|已替代",
    "deprecated": r"deprecated|obsolete|outdated|rejected|withdrawn|no longer maintained"
    r"|已?废弃|已?弃用|已?作废|已过时|已过期|已失效|已否决|已拒绝|已废止|不再维护",
    "archived": r"archived|historical|已?归档|历史文档",
    "plan": r"draft|proposed|proposal|planned|not (?:yet )?implemented|not started"
    r"|草案|草稿|提议|提案|计划中|规划中|待实现|未实现|待评审",
}
_STATUS = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _WORDS.items()), re.I)
_DECORATION = re.compile(r"[\W_]*")
_STATUS_LABEL = re.compile(
    r"(?i)[\W_]*(?:(?:doc(?:ument)? )?status|(?:文档|当前)?状态)[*\s]*[:：|]"
)
_STATUS_TITLES = ("status", "状态")
# A notice speaks of the doc itself, and not of a feature that the doc describes.
_NOTICE = re.compile(
    r"(?i)[\W_]*(?:(?:\[!\w+\]|note|warning|注意|警告)\W*)?"
    r"(?:this (?:doc|document|page|guide|runbook|adr|decision|rfc|design|spec|plan|proposal)"
    r" (?:is|has been|was)(?: now)? |"
    r"(?:本文档?|此文档|该文档|本页|本方案|本决策)(?:内容)?(?:已经)?)"
)
_TAGGED_TITLE = re.compile(r"[\[(（【]([^\[\]()（）【】]{2,60})[\])）】]")
_SUCCESSOR = re.compile(
    r"(?i)\bby ([\w#./ -]{2,60}?)(?:[,;(]|\.(?:\s|$)|$)|被\s*(.{2,60}?)\s*[取替]代"
)
_OPENING_STATEMENTS = 12


def standing_of(
    path: str,
    title: str,
    status: str,
    successor: str,
    sections: Sequence[Section],
    blocks: dict[int, list[Block]],
    links: Sequence[Link],
) -> tuple[Standing, str]:
    """The doc's standing and its successor. `status` and `successor` are its front matter's."""
    if successor:
        return "superseded", _from_root(path, successor)
    if standing := _standing_in(status) or standing_in_title(title):
        return standing, _named_successor(path, status)
    for statement, claim in _claims(sections, blocks):
        if standing := _standing_in(claim):
            lines = range(statement.line, statement.end_line + 2)
            linked = [link.target for link in links if link.line in lines and link.kind != "image"]
            if standing == "plan":
                return standing, ""
            return standing, _from_root(path, linked[0]) if linked else _named_successor(
                path, claim
            )
        status = status or claim
    if lies_in(path, ARCHIVE_FOLDERS):
        return "archived", ""
    # A plan that gives itself another status, such as "done", is a plan no longer.
    return "plan" if lies_in(path, _PLAN_FOLDERS) and not status else "", ""


def standing_in_title(title: str) -> Standing:
    """From a tag such as "(deprecated)". A title that merely mentions the word has none."""
    for tag in _TAGGED_TITLE.findall(title):
        if standing := _standing_in(tag):
            return standing
    return ""


def _claims(
    sections: Sequence[Section], blocks: dict[int, list[Block]]
) -> Iterator[tuple[Statement, str]]:
    """The statements near the top in which a doc gives its own status, each with that status."""
    opening = (
        (section, block, statement)
        for section in sections[:4]
        for block in blocks[section.row]
        for statement in block.statements
    )
    for section, block, statement in islice(opening, _OPENING_STATEMENTS):
        text = statement.text
        is_status_section = section.title.lower() in _STATUS_TITLES and block.kind == "paragraph"
        is_under_title = section.level <= 1
        if block.kind == "code" or not (is_status_section or is_under_title):
            continue
        if label := _STATUS_LABEL.match(text) or _NOTICE.match(text):
            yield statement, text[label.end() :]
        elif is_status_section or _is_banner(text):
            yield statement, text


def _is_banner(text: str) -> bool:
    """Whether it opens with a status that stands apart, as in "Deprecated: use the new guide"."""
    status = _STATUS.match(text, _after_decoration(text))
    if status is None or status.lastgroup == "plan":
        return False
    return bool(re.match(r"\s*(?:[:：。，,.!—–\])）】]|-\s|by\b|$)", text[status.end() :]))


def _standing_in(claim: str) -> Standing:
    match = _STATUS.match(claim, _after_decoration(claim))
    return next((name for name in _WORDS if match and match.lastgroup == name), "")


def _after_decoration(text: str) -> int:
    decoration = _DECORATION.match(text)
    return decoration.end() if decoration else 0


def _named_successor(path: str, claim: str) -> str:
    named = _SUCCESSOR.search(claim)
    return _from_root(path, named[1] or named[2]) if named else ""


def _from_root(path: str, target: str) -> str:
    """A link's target as a path from the root. A name such as "ADR-12" stays as it is."""
    target = unquote(target.strip(" `[]"))[:200]
    if ":" in target or not re.search(r"\.[A-Za-z]+(#|$)", target):
        return target
    folder = posixpath.dirname(path)
    if target.startswith(f"{folder.partition('/')[0]}/"):  # it is given from the root already
        folder = ""
    return posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
