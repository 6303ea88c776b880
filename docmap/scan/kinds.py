"""What a path alone says about a file: whether it is mapped, and as what."""

import re

KINDS = ("instructions", "rule", "skill", "doc")

_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
_BARE_RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules", ".roorules")
_INSTRUCTIONS = r"(^|/)((AGENTS|CLAUDE|GEMINI|QWEN)(\.local|\.override)?|copilot-instructions)\.md$"
_RULE = r"(^|/)(\.[\w-]+/(rules|steering)|\.clinerules)/|\.instructions\.md$|\.mdc$"
_SKILL = r"(^|/)(SKILL|\.(dsh|agents)/skills/(?!README\.)[^/]+)\.md$"

_SIDE_FOLDERS = {
    "archive", "archived", "attic", "deprecated", "legacy", "obsolete", "old", "rejected",
    "superseded", "versioned_docs", "归档", "存档", "废弃",
    "fixtures", "__fixtures__", "snapshots", "__snapshots__", "testdata", "__tests__", "tests",
    "third_party", "third-party", "vendor", "issue_template", "pull_request_template",
}  # fmt: skip


def is_asset(path: str) -> bool:
    if path.lower().endswith(_SUFFIXES) or path.rpartition("/")[2] in _BARE_RULE_FILES:
        return True
    return path.endswith(".txt") and "/.clinerules/" in f"/{path}"


def kind_of(path: str) -> str:
    if re.search(_INSTRUCTIONS, path):
        return "instructions"
    if re.search(_SKILL, path):
        return "skill"
    if re.search(_RULE, path) or path.endswith(_BARE_RULE_FILES):
        return "rule"
    return "doc"


def is_personal(path: str) -> bool:
    """Such a file differs between machines, and is nobody else's business."""
    return path.lower().endswith(".local.md")


def is_sidelined(path: str) -> bool:
    """Whether it lies among archives, test data or other projects' files."""
    return not _SIDE_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def folders_to(path: str) -> list[str]:
    """Outermost first: `a/b/c.md` gives `a/` and `a/b/`."""
    return [path[: end + 1] for end, letter in enumerate(path) if letter == "/"]


def without_language(path: str) -> str:
    """The name that a file shares with its translations: `zh/a.md` and `a.zh-CN.md` give `a.md`."""
    return re.sub(
        r"(?i)(^|[./_-])(en|zh|cn|ja|ko)([_-](cn|tw|hk|hans|hant|us))?(?=[./])", "", path
    ).lstrip("/")


def page_name(path: str) -> str:
    """A path as site generators' links spell it: `a/b.md`, `a/b.html` and `a/b/index.md` agree."""
    stem, dot, suffix = path.rpartition(".")
    return (stem if dot + suffix in (*_SUFFIXES, ".html") else path).removesuffix("/index")
