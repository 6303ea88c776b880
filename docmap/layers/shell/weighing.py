"""How much a doc deserves a place in the shell, by its path, its title and its class of size."""

import re
from functools import lru_cache

from docmap.scan.document import Asset
from docmap.scan.kinds import DOC_FOLDERS, is_changelog, is_markdown, is_peripheral, lies_in

NEGLIGIBLE = 0.02

_CHORES = (
    r"(?i)_|changelog.\w\w\w|(licen[sc]e|notices?|authors|code.of.conduct|governance|third.party\w*|thank|sponsors"
    r"|support|todo|newsletter|benchmarks?|(issue|pull_request)_template)\b"
)
_SUBSTANCE = {0: 0.4, 150: 1, 3001: 1.8}  # of a stub, a doc and a major doc, by their least tokens
_WORKING_NOTES = r"(?i)(^|[_-])(rfc|plan|summary|improvements|implementation|review|gap|fix)[._-]"
_DATED = r"(^|/)[0-9]{4}-[0-9]{2}"
_SIDE_FOLDERS = {
    "blog", "posts", "templates", "template", "demo", "samples", "resources", "assets", "static",
    "public", "community", "about", "benchmarks", "examples", "sandbox",
}  # fmt: skip
# What people who work on any project come to ask.
_BASICS = (
    r"(?i)\b(architect|design\b|config|settings|api\b|install|setup|quick.?start|first.steps"
    r"|getting.?started|contribut|develop|cli\b|testing|troubleshoot|faq|deploy|security"
    r"|releasing|docker|migrat|upgrad|style|runbook|convention|glossary|schema|errors?\b|readme)"
    r"|架构|设计|配置|接口|安装|部署|快速|开发|测试|排查|常见问题|规范|安全"
)


def weight_of(asset: Asset) -> float:
    return _weight(asset.path, asset.kind, bool(asset.standing))


@lru_cache(20_000)
def _weight(path: str, kind: str, is_outdated: bool) -> float:
    name = path.rpartition("/")[2]
    if is_peripheral(path) or re.match(_CHORES, name):
        return NEGLIGIBLE
    if is_changelog(path.replace(" ", "-")):
        return 1 if is_changelog(name) else NEGLIGIBLE  # one file of them all, or one of hundreds
    if is_outdated or re.search(_DATED, path):  # one of a run of notes says little of the rest
        return NEGLIGIBLE if lies_in(path, _SIDE_FOLDERS) else 0.1
    if lies_in(path, DOC_FOLDERS) or "/" not in path:
        weight = 3.0
    else:
        weight = 1.5 if is_markdown(path) or name.endswith((".rst", ".adoc")) else 0.3
    if kind in ("rule", "skill") and path.startswith("."):  # for those who work on the repo
        return 9
    if lies_in(path, _SIDE_FOLDERS) or re.search(_WORKING_NOTES, name):
        weight /= 10
    return weight


def size_class(tokens: int) -> int:
    """The least size in its class. There are only three, so that edits seldom change the shell."""
    return max(least for least in _SUBSTANCE if least <= tokens)


def substance_of(asset: Asset) -> float:
    return _SUBSTANCE[size_class(asset.tokens)]


def is_basic(asset: Asset) -> bool:
    """A long name that merely holds such a word is of something narrower."""
    names = (asset.path.rpartition("/")[2].rpartition(".")[0].replace("_", " "), asset.title)
    return any(re.search(_BASICS, name) for name in names if len(re.findall(r"\w+", name)) <= 3)
