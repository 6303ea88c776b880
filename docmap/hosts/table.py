"""All that differs between agents.

A path is relative to the root, or starts with `~` for the user's home or `$` for the agent's.
"""

import os
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from docmap.errors import DocmapError, did_you_mean

BUILD_COMMAND = "docmap build"
HOOK_COMMAND = f"{BUILD_COMMAND} --hook"


class Load(NamedTuple):
    """Files that an agent sends with every request."""

    glob: str
    # What front matter must say for the body to be sent:
    when: Literal["always", "no paths", "alwaysApply", "applyTo all"] = "always"
    unless: Sequence[str] = ()  # files that hide it
    imports: int = 0  # how many `@file` hops are followed
    verified: bool = True  # false where we have the rule at second hand; it never fails a check


class Setting(NamedTuple):
    """A value to put into one of an agent's config files."""

    file: str
    keys: Sequence[str]
    value: Any  # a list stands for its items, which join any that are there


class Compaction(NamedTuple):
    """How the user can change when an agent summarises its context."""

    setting: str = ""  # what to add where; it may hold {trigger}, {kept} and {ratio} of the window
    lowest_trigger: int = 0  # in tokens
    can_set_tail: bool = False  # whether the amount of recent history to keep can be set too


class Host(NamedTuple):
    key: str
    name: str
    home: str  # the agent's own folder
    signs: Sequence[str]  # that a repo uses it
    loads: Sequence[Load]  # in the order sent
    skills: Sequence[Load]
    description_limit: int  # characters of a skill's description that are sent
    home_variable: str = ""  # the environment variable that moves the agent's folder
    mcp: Sequence[Setting] = ()
    hook: Sequence[Setting] = ()
    user_config: str = ""  # where MCP can only be set up outside the repo: what to add
    import_into: str = ""  # the file whose `@import` can bring in the shell
    names_setting: tuple[str, ...] = ()  # a JSON file, and the keys that rename `import_into`
    byte_limit: int | None = None
    drops_first_files: bool = False  # past that limit; otherwise it cuts off the end
    largest_file: int | None = None  # bytes; a larger one is skipped
    reads_parents: bool = True  # it also loads the same names from folders above, up to `.git`
    strips_comments: bool = False
    merges_equal_files: bool = False
    skills_need_metadata: bool = False
    advice: str = ""  # what `init` tells the user
    project_variable: str = ""  # the environment variable that names the project to a hook
    log_folders: Sequence[str] = ()  # under the agent's own folder
    compaction: Compaction = Compaction()


_SERVER = {"command": "docmap", "args": ["mcp"]}
_STDIO = {"type": "stdio", **_SERVER}
_DSH_PATCH = """\
DSH has no project-level config. Add this to $DSH_HOME/cordis.patch.yml, or pass it with --patch:

- insert:
    - id: mcp-docmap
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: docmap
        transport: stdio
        command: docmap
        args: [mcp]
"""


def _nested_hook(file: str, event: str, timeout: int) -> list[Setting]:
    command = {"type": "command", "command": HOOK_COMMAND, "timeout": timeout}
    return [Setting(file, ("hooks", event), [{"hooks": [command]}])]


def _versioned_hook(file: str, event: str, **hook: object) -> list[Setting]:
    return [Setting(file, ("version",), 1), Setting(file, ("hooks", event), [hook])]


def _skills(*folders: str, glob: str = "*/SKILL.md", verified: bool = True) -> list[Load]:
    return [Load(f"{folder}/skills/{glob}", verified=verified) for folder in folders]


HOSTS = (
    Host(
        key="dsh",
        name="DSH",
        home="~/.dsh",
        home_variable="DSH_HOME",
        signs=(".dsh", ".agents"),
        loads=[
            Load(name)
            for name in (
                "$/AGENTS.md",
                "AGENTS.md",
                "CLAUDE.md",
                "AGENTS.local.md",
                "CLAUDE.local.md",
            )
        ],
        skills=[
            *_skills(".dsh", ".agents", "$", "~/.agents"),
            *_skills(".dsh", ".agents", "$", "~/.agents", glob="*.md"),
        ],
        description_limit=500,
        user_config=_DSH_PATCH,
        byte_limit=65_536,
        drops_first_files=True,
        largest_file=2**20,
        merges_equal_files=True,
        skills_need_metadata=True,
        log_folders=["sessions"],
        # DSH rejects a low ratio unless the kept tail is set with it.
        compaction=Compaction(
            "In $DSH_HOME/cordis.patch.yml (the web profile sets this inside its presets):\n"
            "- id: compaction-basic\n"
            "  config: {{thresholdRatio: {ratio}, retainTokens: {kept}, maxTokens: 8192}}",
            can_set_tail=True,
        ),
    ),
    Host(
        key="claude",
        name="Claude Code",
        home="~/.claude",
        home_variable="CLAUDE_CONFIG_DIR",
        signs=(".claude", "CLAUDE.md", ".mcp.json"),
        loads=[
            Load("$/CLAUDE.md", imports=4),
            Load("$/rules/**/*.md", "no paths"),
            Load("CLAUDE.md", imports=4),
            Load(".claude/CLAUDE.md", imports=4),
            Load(
                "AGENTS.md", unless=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), imports=4
            ),
            Load(".claude/rules/**/*.md", "no paths"),
            Load("CLAUDE.local.md", imports=4),
        ],
        skills=_skills(".claude", "$"),
        description_limit=1536,
        mcp=[Setting(".mcp.json", ("mcpServers", "docmap"), _STDIO)],
        hook=_nested_hook(".claude/settings.json", "Stop", 60),
        import_into="CLAUDE.md",
        largest_file=4 * 2**20,
        strips_comments=True,
        project_variable="CLAUDE_PROJECT_DIR",
        log_folders=["projects"],
        compaction=Compaction(
            'In .claude/settings.json:\n{{"autoCompactWindow": {trigger}}}', lowest_trigger=100_000
        ),
    ),
    Host(
        key="codex",
        name="Codex",
        home="~/.codex",
        home_variable="CODEX_HOME",
        signs=(".codex", "AGENTS.override.md"),
        loads=[
            Load("$/AGENTS.override.md"),
            Load("$/AGENTS.md", unless=["$/AGENTS.override.md"]),
            Load("AGENTS.override.md"),
            Load("AGENTS.md", unless=["AGENTS.override.md"]),
        ],
        skills=_skills(".agents", "~/.agents"),
        description_limit=0,
        mcp=[Setting(".codex/config.toml", ("mcp_servers", "docmap"), _SERVER)],
        hook=_nested_hook(".codex/hooks.json", "Stop", 60),
        byte_limit=32_768,
        log_folders=["sessions", "archived_sessions"],
        compaction=Compaction(
            "In config.toml, above any table:\nmodel_auto_compact_token_limit = {trigger}"
        ),
        advice=(
            "Codex reads .codex/ only in a trusted project, and runs a hook only once you have"
            " reviewed it."
        ),
    ),
    Host(
        key="cursor",
        name="Cursor",
        home="~/.cursor",
        reads_parents=False,
        signs=(".cursor", ".cursorrules"),
        loads=[
            Load("AGENTS.md"),
            Load("CLAUDE.md", verified=False),
            Load(".cursorrules", verified=False),
            Load(".cursor/rules/**/*.mdc", "alwaysApply", imports=1),
        ],
        skills=_skills(
            ".agents",
            ".cursor",
            ".claude",
            ".codex",
            "~/.agents",
            "$",
            "~/.claude",
            "~/.codex",
            glob="**/SKILL.md",
        ),
        description_limit=1024,
        # Cursor does not promise to start a server in the project's folder.
        mcp=[
            Setting(
                ".cursor/mcp.json",
                ("mcpServers", "docmap"),
                _STDIO | {"args": ["-C", "${workspaceFolder}", "mcp"]},
            )
        ],
        hook=_versioned_hook(".cursor/hooks.json", "stop", command=HOOK_COMMAND),
        project_variable="CURSOR_PROJECT_DIR",
    ),
    Host(
        key="copilot",
        name="Copilot",
        reads_parents=False,
        home="~/.copilot",
        signs=(
            ".github/copilot-instructions.md",
            ".github/instructions",
            ".github/hooks",
            ".vscode/mcp.json",
        ),
        loads=[
            *map(
                Load,
                (
                    ".github/copilot-instructions.md",
                    "AGENTS.md",
                    "CLAUDE.md",
                    ".claude/CLAUDE.md",
                    "~/.claude/CLAUDE.md",
                ),
            ),
            Load(".github/instructions/**/*.instructions.md", "applyTo all"),
            Load(".claude/rules/**/*.md", "no paths"),
        ],
        skills=_skills(".github", ".claude", ".agents", verified=False),
        description_limit=1024,
        mcp=[
            Setting(".vscode/mcp.json", ("servers", "docmap"), _STDIO),
            Setting(".github/mcp.json", ("mcpServers", "docmap"), _STDIO),  # for Copilot CLI
        ],
        hook=_versioned_hook(
            ".github/hooks/docmap.json",
            "agentStop",
            type="command",
            command=HOOK_COMMAND,
            timeoutSec=60,
        ),
    ),
    Host(
        key="gemini",
        name="Gemini CLI",
        home="~/.gemini",
        signs=(".gemini", "GEMINI.md"),
        loads=[Load("$/GEMINI.md", imports=5), Load("GEMINI.md", imports=5)],
        skills=_skills(".agents", ".gemini", "~/.agents", "$"),
        description_limit=1024,
        mcp=[Setting(".gemini/settings.json", ("mcpServers", "docmap"), _SERVER)],
        hook=_nested_hook(".gemini/settings.json", "AfterAgent", 60_000),  # milliseconds
        import_into="GEMINI.md",
        project_variable="GEMINI_PROJECT_DIR",
        names_setting=(".gemini/settings.json", "context", "fileName"),
    ),
)
DEFAULT_HOST = next(host for host in HOSTS if host.key == "dsh")  # it needs nothing in a repo


def hosts_named(names: Sequence[str]) -> list[Host]:
    """By key or by name, as in `claude` or `claude-code`; a name may be a list with commas."""
    spellings = {
        spelling: host
        for host in HOSTS
        for spelling in (host.key, host.name.lower().replace(" ", "-"))
    }
    wanted = [
        name.strip().lower().replace(" ", "-") for listed in names for name in listed.split(",")
    ]
    for name in wanted:
        if name not in spellings:
            raise DocmapError(
                f"unknown agent {name!r}. {did_you_mean(name, [host.key for host in HOSTS])}"
            )
    return [host for host in HOSTS if any(spellings[name] is host for name in wanted)]


def agent_home(host: Host) -> str:
    return os.path.expanduser(os.environ.get(host.home_variable) or host.home)
