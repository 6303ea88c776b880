"""What a path alone says about a doc."""

import re

KINDS = ("instructions", "rule", "skill", "doc")
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
BARE_RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules", ".roorules")

DEPENDENCY_FOLDERS = {
    "node_modules", "bower_components", "jspm_packages", ".yarn", ".pnpm-store",
    ".venv", "site-packages", "__pycache__", "__pypackages__", ".tox", ".nox", ".eggs",
    ".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints",
    ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".docusaurus",
    ".gradle", ".terraform", ".dart_tool", ".bundle", "Pods", "__MACOSX",
}  # fmt: skip
DOC_FOLDERS = {"doc", "docs", "document", "documents", "documentation", "manual", "wiki", "文档"}
FIXTURE_FOLDERS = {"fixtures", "__fixtures__", "snapshots", "__snapshots__", "testdata"}
TEST_FOLDERS = FIXTURE_FOLDERS | {"__tests__", "tests"}
ARCHIVE_FOLDERS = {
    "archive", "archived", "archives", "attic", "deprecated", "legacy", "obsolete", "old",
    "rejected", "superseded", "versioned_docs", "归档", "存档", "废弃",
}  # fmt: skip
# Compared with lower-case names, so a tracked `docs/Pods/` is not taken for CocoaPods' folder.
FOREIGN_FOLDERS = DEPENDENCY_FOLDERS | {"third_party", "third-party", "vendor"}
_PERIPHERAL_FOLDERS = (
    TEST_FOLDERS | ARCHIVE_FOLDERS | FOREIGN_FOLDERS | {"issue_template", "pull_request_template"}
)

_RECORD_FOLDERS = ARCHIVE_FOLDERS | {
    "adr", "adrs", "decisions", "rfc", "rfcs", "blog", "_posts", "posts", "releases",
    "postmortems", "meetings", "决策", "决策记录",
}  # fmt: skip

_INSTRUCTIONS = (
    r"(^|/)((AGENTS|CLAUDE|GEMINI|QWEN|CODEBUDDY)(\.local|\.override)?|copilot-instructions)\.md$"
)
_RULE = r"(^|/)(\.[\w-]+/(rules|steering)|\.clinerules)/|\.instructions\.md$|\.mdc$"
_SKILL = r"(^|/)(SKILL|\.(dsh|agents)/skills/(?!README\.)[^/]+)\.md$"
_CHANGELOG_NAMES = {
    "changelog", "changelogs", "changes", "changeset", "history", "news", "releasenotes",
    "release-notes", "release_notes", "变更记录", "更新日志",
}  # fmt: skip


def kind_of(path: str) -> str:
    if re.search(_INSTRUCTIONS, path):
        return "instructions"
    if re.search(_SKILL, path):
        return "skill"
    if re.search(_RULE, path) or path.endswith(BARE_RULE_FILES):
        return "rule"
    return "doc"


def is_for_agents(path: str) -> bool:
    """Whether it lies among commands, subagents or rules, which are to be followed whole."""
    folders = r"\.[\w-]+/(commands?|agents?|prompts|chatmodes|workflows)|rules"
    return re.search(f"(^|/)({folders})/", path) is not None


def is_markdown(path: str) -> bool:
    if path.lower().endswith(MARKDOWN_SUFFIXES) or path.rpartition("/")[2] in BARE_RULE_FILES:
        return True
    return path.endswith(".txt") and "/.clinerules/" in f"/{path}"


def may_be_written(path: str) -> bool:
    """Whether the shell or an import may go into a file. A cloned repo's config can name any."""
    return is_markdown(path) and ".git" not in path.lower().split("/")


def is_front_page(path: str) -> bool:
    """Whether a file speaks for its whole folder."""
    return path.rpartition("/")[2].lower().startswith(("readme.", "index."))


def is_personal(path: str) -> bool:
    """Such a file differs between machines, and is nobody else's business."""
    return path.lower().endswith(".local.md")


def lies_in(path: str, folder_names: set[str]) -> bool:
    return not folder_names.isdisjoint(path.lower().split("/")[:-1])


def is_peripheral(path: str) -> bool:
    """Whether it lies among archives, test data, templates or other projects' files."""
    return lies_in(path, _PERIPHERAL_FOLDERS)


def is_dated_record(path: str) -> bool:
    """Whether it tells of its own day, and is not meant to be kept up to date."""
    is_dated = re.search(r"(^|/)[0-9]{4}-?[0-9]{2}-?[0-9]{2}|(?i:(^|/)(adr|rfc)[-_.0-9])", path)
    return bool(is_dated) or is_changelog(path.replace(" ", "-")) or lies_in(path, _RECORD_FOLDERS)


def is_changelog(path: str) -> bool:
    names = (part.lstrip(".").partition(".")[0] for part in path.lower().split("/"))
    return not _CHANGELOG_NAMES.isdisjoint(names)
