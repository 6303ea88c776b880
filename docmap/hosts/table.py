"""All that differs between agents."""

from collections.abc import Sequence

from docmap.errors import DocmapError, did_you_mean
from docmap.hosts.host import Compaction, Host, Load, Options, Setting

BUILD_COMMAND = "docmap build"
HOOK_COMMAND = f"{BUILD_COMMAND} --hook"
STEER_COMMAND = "docmap hook"

_SERVER = {"command": "docmap", "args": ["mcp"]}
_STDIO = {"type": "stdio", **_SERVER}
_GEMINI_TOOLS = "read_file|run_shell_command"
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


def _steer_command(*options: str) -> str:
    """A teammate's docmap may be older or missing, and some agents take a failure for a refusal."""
    return " ".join([STEER_COMMAND, *options, "|| exit 0"])


def _steering(file: str, event: str, tools: str = "", timeout: int = 10) -> list[Setting]:
    hooks = {"hooks": [{"type": "command", "command": _steer_command(), "timeout": timeout}]}
    return [Setting(file, ("hooks", event), [{"matcher": tools, **hooks} if tools else hooks])]


def _plugin(file: str, name: str) -> list[Setting]:
    return [Setting(file, (), name)]


def _versioned_hook(file: str, event: str, **hook: object) -> list[Setting]:
    return [Setting(file, ("version",), 1), Setting(file, ("hooks", event), [hook])]


def _skills(*folders: str, glob: str = "*/SKILL.md", verified: bool = True) -> list[Load]:
    return [Load(f"{folder}/skills/{glob}", verified=verified) for folder in folders]


def _described(*folders: str, kinds: Sequence[str]) -> list[Load]:
    """Commands or subagents, which are listed as skills are."""
    return [Load(f"{folder}/{kind}/**/*.md") for folder in folders for kind in kinds]


def _nesting(*names: str, imports: int = 0, unless: Sequence[str] = ()) -> list[Load]:
    return [Load(name, unless=unless, imports=imports, nests=True) for name in names]


def _first_of(*names: str, imports: int = 0, nests: bool = False) -> list[Load]:
    return [
        Load(name, unless=names[:place], imports=imports, nests=nests)
        for place, name in enumerate(names)
    ]


_COPILOT_SERVER = Setting(".github/mcp.json", ("mcpServers", "docmap"), _STDIO)
_FLAT = _steer_command("--flat")


def _copilot_hook(event: str, command: str, timeout: int) -> list[Setting]:
    file = ".github/hooks/docmap.json"
    return _versioned_hook(file, event, type="command", command=command, timeoutSec=timeout)


# The editor and the command line read the same file of hooks.
_COPILOT_HOOK = _copilot_hook("agentStop", HOOK_COMMAND, 60)
_COPILOT_PROMPT_HOOK = _copilot_hook("UserPromptSubmit", _FLAT, 10)
_COPILOT_READ_HOOK = _copilot_hook("PreToolUse", _FLAT, 10)


HOSTS = (
    Host(
        key="dsh",
        name="DSH",
        home="~/.dsh",
        home_variable="DSH_HOME",
        signs=(".dsh",),
        loads=[
            Load("$/AGENTS.md"),
            Load("~/.agents/AGENTS.md"),
            *_nesting("AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md"),
        ],
        skills=[
            *_skills(".dsh", ".agents", "$", "~/.agents"),
            *_skills(".dsh", ".agents", "$", "~/.agents", glob="*.md"),
        ],
        description_limit=500,
        hook=_plugin(".dsh/docmap-build.mjs", "dsh-build.mjs"),
        prompt_hook=_plugin(".dsh/docmap-steer.mjs", "dsh-steer.mjs"),
        user_config=_DSH_PATCH,
        user_plugin="- insert:\n    - id: {id}\n      name: {path}\n",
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
            Load("$/rules/**/*.md", "paths", imports=4),
            *_nesting("CLAUDE.md", ".claude/CLAUDE.md", imports=4),
            *_nesting(
                "AGENTS.md",
                ".claude/AGENTS.md",
                imports=4,
                unless=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
            ),
            Load(".claude/rules/**/*.md", "paths", imports=4, nests=True),
            *_nesting("CLAUDE.local.md", imports=4),
        ],
        skills=[
            *_skills(".claude", "$"),
            *_described(".claude", "$", kinds=("commands", "agents")),
        ],
        options=Options(
            ("$/settings.json", ".claude/settings.json"), excludes=["claudeMdExcludes"]
        ),
        parents="all",
        description_limit=1536,
        mcp=[Setting(".mcp.json", ("mcpServers", "docmap"), _STDIO)],
        hook=_nested_hook(".claude/settings.json", "Stop", 60),
        prompt_hook=_steering(".claude/settings.json", "UserPromptSubmit"),
        read_hook=_steering(".claude/settings.json", "PreToolUse", "Read|Bash"),
        approval="trust the folder, approve the docmap server, and allow its tools (mcp__docmap).",
        import_into="CLAUDE.md",
        needs_own_file=True,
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
            *_first_of("$/AGENTS.override.md", "$/AGENTS.md"),
            *_first_of("AGENTS.override.md", "AGENTS.md", nests=True),
        ],
        options=Options(
            ("$/config.toml", ".codex/config.toml"),
            fallback_names=["project_doc_fallback_filenames"],
            byte_limit=["project_doc_max_bytes"],
        ),
        skills=_skills(".agents", ".codex", "$", "~/.agents", glob="**/SKILL.md"),
        skills_need_metadata=True,
        description_limit=0,
        mcp=[Setting(".codex/config.toml", ("mcp_servers", "docmap"), _SERVER)],
        hook=_nested_hook(".codex/hooks.json", "Stop", 60),
        byte_limit=32_768,
        log_folders=["sessions", "archived_sessions"],
        compaction=Compaction(
            "In config.toml, above any table:\nmodel_auto_compact_token_limit = {trigger}"
        ),
        prompt_hook=_steering(".codex/hooks.json", "UserPromptSubmit"),
        read_hook=_steering(".codex/hooks.json", "PreToolUse", "Bash"),
        approval="trust the project, and review any hooks in /hooks. Until then it skips them.",
    ),
    Host(
        key="cursor",
        name="Cursor",
        home="~/.cursor",
        parents="none",
        signs=(".cursor", ".cursorrules"),
        loads=[
            *_nesting("AGENTS.md"),
            Load("CLAUDE.md"),
            Load(".cursorrules", verified=False),
            Load(".cursor/rules/**/*.mdc", "globs", imports=1),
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
        # Cursor does not promise to start a server in the project's folder.
        mcp=[
            Setting(
                ".cursor/mcp.json",
                ("mcpServers", "docmap"),
                _STDIO | {"args": ["-C", "${workspaceFolder}", "mcp"]},
            )
        ],
        hook=_versioned_hook(".cursor/hooks.json", "stop", command=HOOK_COMMAND),
        # Its prompt hook can add no text, but tells us which files the user named.
        prompt_hook=_versioned_hook(".cursor/hooks.json", "beforeSubmitPrompt", command=_FLAT),
        read_hook=_versioned_hook(".cursor/hooks.json", "preToolUse", command=_FLAT),
        approval="enable the docmap server, and allow its tools when asked.",
        project_variable="CURSOR_PROJECT_DIR",
    ),
    Host(
        key="copilot",
        name="Copilot",
        parents="none",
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
            Load(".github/instructions/**/*.instructions.md", "applyTo"),
            Load(".claude/rules/**/*.md", "paths"),
        ],
        skills=_skills(".github", ".claude", ".agents", verified=False),
        # A team's members use the editor and the command line alike, so both are wired.
        mcp=[Setting(".vscode/mcp.json", ("servers", "docmap"), _STDIO), _COPILOT_SERVER],
        hook=_COPILOT_HOOK,
        prompt_hook=_COPILOT_PROMPT_HOOK,
        read_hook=_COPILOT_READ_HOOK,
        approval="trust the workspace and the docmap server, and allow its tools when asked.",
    ),
    Host(
        key="copilot-cli",
        name="Copilot CLI",
        home="~/.copilot",
        home_variable="COPILOT_HOME",
        signs=(),
        loads=[
            Load("$/copilot-instructions.md", imports=5),
            Load("$/instructions/**/*.instructions.md", "applyTo"),
            *_nesting(".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", imports=5),
            *_nesting("GEMINI.md"),
            Load(".github/instructions/**/*.instructions.md", "applyTo"),
        ],
        skills=_skills(".github", ".claude", ".agents", verified=False),
        mcp=[_COPILOT_SERVER],
        hook=_COPILOT_HOOK,
        prompt_hook=_COPILOT_PROMPT_HOOK,
        read_hook=_COPILOT_READ_HOOK,
        approval="trust the folder, and allow docmap's tools when asked.",
    ),
    Host(
        key="gemini",
        name="Gemini CLI",
        home="~/.gemini",
        signs=(".gemini", "GEMINI.md"),
        home_variable="GEMINI_CLI_HOME",
        home_in_variable=".gemini",
        loads=[Load("$/GEMINI.md", imports=5), *_nesting("GEMINI.md", imports=5)],
        skills=_skills(".agents", ".gemini", "~/.agents", "$"),
        skills_need_metadata=True,
        description_limit=None,
        options=Options(
            ("$/settings.json", ".gemini/settings.json"), more_names=("context", "fileName")
        ),
        mcp=[Setting(".gemini/settings.json", ("mcpServers", "docmap"), _SERVER)],
        hook=_nested_hook(".gemini/settings.json", "AfterAgent", 60_000),  # milliseconds
        prompt_hook=_steering(".gemini/settings.json", "BeforeAgent", timeout=10_000),
        read_hook=_steering(".gemini/settings.json", "BeforeTool", _GEMINI_TOOLS, 10_000),
        approval="trust the folder, and allow docmap's tools when asked.",
        import_into="GEMINI.md",
        project_variable="GEMINI_PROJECT_DIR",
    ),
    Host(
        key="qwen",
        name="Qwen Code",
        home="~/.qwen",
        home_variable="QWEN_HOME",
        signs=(".qwen", "QWEN.md"),
        loads=[
            Load("$/QWEN.md", imports=5),
            Load("$/AGENTS.md", imports=5),
            Load("$/rules/**/*.md", "paths"),
            *_nesting("QWEN.md", "AGENTS.md", imports=5),
            Load(".qwen/QWEN.local.md", imports=5),
            Load(".qwen/rules/**/*.md", "paths"),
        ],
        skills=[
            *_skills(".qwen", ".agents", "$", "~/.agents"),
            *_described(".qwen", "$", kinds=["commands"]),
        ],
        description_limit=None,
        mcp=[Setting(".qwen/settings.json", ("mcpServers", "docmap"), _SERVER)],
        hook=_nested_hook(".qwen/settings.json", "Stop", 60),
        prompt_hook=_steering(".qwen/settings.json", "UserPromptSubmit"),
        read_hook=_steering(".qwen/settings.json", "PreToolUse", _GEMINI_TOOLS),
        approval="start it here once, and approve the docmap server and any hooks.",
        import_into="QWEN.md",
        project_variable="QWEN_PROJECT_DIR",
    ),
    Host(
        key="opencode",
        name="OpenCode",
        home="~/.config/opencode",
        home_variable="XDG_CONFIG_HOME",
        home_in_variable="opencode",
        takes_jsonc=True,
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        loads=[
            *_first_of("$/AGENTS.md", "~/.claude/CLAUDE.md"),
            *_first_of("AGENTS.md", "CLAUDE.md", nests=True),
        ],
        skills=[
            *_skills(".opencode", ".claude", ".agents", glob="**/SKILL.md"),
            *_skills("$", "~/.claude", "~/.agents", glob="**/SKILL.md"),
            *_described(".opencode", "$", kinds=["agents"]),
        ],
        description_limit=None,
        options=Options(("opencode.json", "opencode.jsonc"), more_names=["instructions"]),
        mcp=[
            Setting(
                "opencode.json", ("mcp", "docmap"), {"type": "local", "command": ["docmap", "mcp"]}
            )
        ],
        hook=_plugin(".opencode/plugins/docmap-build.js", "opencode-build.js"),
        prompt_hook=_plugin(".opencode/plugins/docmap-steer.js", "opencode-steer.js"),
        approval="nothing. With a plugin in the repo, its next start runs an npm install.",
    ),
    Host(
        key="codebuddy",
        name="CodeBuddy",
        home="~/.codebuddy",
        home_variable="CODEBUDDY_CONFIG_DIR",
        signs=(".codebuddy", "CODEBUDDY.md"),
        loads=[
            Load("$/CODEBUDDY.md", imports=5),
            Load("$/rules/**/*.md", "paths", imports=5),
            *_nesting("CODEBUDDY.md", ".codebuddy/CODEBUDDY.md", imports=5),
            *_nesting(
                "AGENTS.md",
                ".codebuddy/AGENTS.md",
                imports=5,
                unless=("CODEBUDDY.md", ".codebuddy/CODEBUDDY.md"),
            ),
            Load(".codebuddy/rules/**/*.md", "paths", imports=5),
            Load("CODEBUDDY.local.md", imports=5),
        ],
        skills=[
            *_skills(".codebuddy", "$", "~/.agents", glob="**/SKILL.md"),
            *_described(".codebuddy", "$", kinds=["agents"]),
        ],
        description_limit=200,
        parents="all",
        project_variable="CODEBUDDY_PROJECT_DIR",
        mcp=[Setting(".mcp.json", ("mcpServers", "docmap"), _STDIO)],
        hook=_nested_hook(".codebuddy/settings.json", "Stop", 60),
        prompt_hook=_steering(".codebuddy/settings.json", "UserPromptSubmit"),
        read_hook=_steering(".codebuddy/settings.json", "PreToolUse", "Read|Bash"),
        approval="approve the docmap server, and allow its tools.",
        import_into="CODEBUDDY.md",
    ),
    Host(
        key="amp",
        name="Amp",
        home="~/.config/amp",
        signs=(".amp",),
        loads=[Load("$/AGENTS.md"), *_first_of("AGENTS.md", "AGENT.md", "CLAUDE.md", nests=True)],
    ),
    Host(
        key="zed",
        name="Zed",
        home="~/.config/zed",
        signs=(".zed", ".rules"),
        parents="none",
        loads=_first_of(
            ".rules",
            ".cursorrules",
            ".windsurfrules",
            ".clinerules",
            ".github/copilot-instructions.md",
            "AGENT.md",
            "AGENTS.md",
            "CLAUDE.md",
            "GEMINI.md",
        ),
    ),
)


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
