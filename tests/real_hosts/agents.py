"""How each agent is installed, pointed at the scripted model, approved and started.

Run as a script, it installs them all into the folder that it is given.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from scripted_model import Call


class Launch(NamedTuple):
    arguments: list[str]  # the prompt follows them
    environment: dict[str, str]
    home_files: dict[str, str]


class Agent(NamedTuple):
    key: str  # docmap's, which is also the agent's command
    package: str  # with its version, as npm or pip takes it
    launch: Callable[[str, Path], Launch]  # takes the model's URL and the project's root
    read_tool: tuple[str, str] | None  # each tool with the name of its main argument
    shell_tool: tuple[str, str]
    lookup_tool: str
    lookup_namespace: str = ""  # where the model has to search for the tool first

    @property
    def is_from_pypi(self):
        return "==" in self.package

    def program(self, folder):
        return folder / self.key / ("bin" if self.is_from_pypi else "node_modules/.bin") / self.key

    def install(self, folder):
        place = folder / self.key
        if self.is_from_pypi:
            subprocess.run([sys.executable, "-m", "venv", place], check=True)
            command = [place / "bin/pip", "install", "--quiet"]
        else:
            command = ["npm", "install", "--loglevel", "error", "--prefix", place]
        subprocess.run([*command, self.package], check=True)

    def read(self, path):
        if not self.read_tool:
            return self.cat(path)
        tool, argument = self.read_tool
        return Call(tool, {argument: str(path)})

    def cat(self, path):
        tool, argument = self.shell_tool
        return Call(tool, {argument: f"cat {shlex.quote(str(path))}", "description": "Read"})

    def lookup(self, arguments):
        search = [Call("tool_search", {"query": "docmap lookup"})] if self.lookup_namespace else []
        return [*search, Call(self.lookup_tool, arguments, self.lookup_namespace)]


def launch_dsh(url, root):
    offline = "".join(
        f"- {{id: {row}, disabled: true}}\n"
        for row in ("session-log-deepseek", "session-telemetry-otel")
    )
    return Launch(
        ["--profile", "headless"],
        {"DEEPSEEK_BASE_URL": url, "DEEPSEEK_API_KEY": "none", "DSH_TELEMETRY_DISABLED": "1"},
        {".dsh/cordis.patch.yml": offline},
    )


def launch_claude(url, root):
    approvals = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["docmap"]}
    return Launch(
        ["--allowedTools", "mcp__docmap", "--permission-mode", "default", "--print"],
        {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        },
        {".claude/.claude.json": json.dumps({"projects": {str(root): approvals}})},
    )


def launch_codex(url, root):
    config = f"""
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        features.plugins = false
        features.apps = false
        model_providers.scripted.name = "scripted"
        model_providers.scripted.base_url = "{url}/v1"
        model_providers.scripted.wire_api = "responses"
        projects."{root}".trust_level = "trusted"
    """
    # The flag stands in for the user's review of each hook.
    return Launch(["exec", "--dangerously-bypass-hook-trust"], {}, {".codex/config.toml": config})


def launch_gemini(url, root):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    allowed = "mcp_docmap_lookup,run_shell_command(cat)"
    return Launch(
        ["--model", "gemini-2.5-pro", "--allowed-tools", allowed, "--prompt"],
        {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"},
        {
            ".gemini/settings.json": json.dumps(settings),
            ".gemini/trustedFolders.json": json.dumps({str(root): "TRUST_FOLDER"}),
        },
    )


def launch_qwen(url, root):
    settings = {
        "security": {"auth": {"selectedType": "openai"}, "folderTrust": {"enabled": True}},
        "privacy": {"usageStatisticsEnabled": False},
        "memory": {"enableManagedAutoMemory": False},
    }
    return Launch(
        ["--approval-mode", "yolo", "--prompt"],  # stands in for the dialogs on hooks and servers
        {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "none", "OPENAI_MODEL": "scripted"},
        {
            ".qwen/settings.json": json.dumps(settings),
            ".qwen/trustedFolders.json": json.dumps({str(root): "TRUST_FOLDER"}),
        },
    )


def launch_opencode(url, root):
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "none"},
        "models": {"scripted": {}},
    }
    config = {"provider": {"scripted": provider}, "model": "scripted/scripted"}
    return Launch(
        ["run"],
        {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",  # or a plugin makes it wait for a download
        },
        {".config/opencode/opencode.json": json.dumps(config)},
    )


AGENTS = [
    Agent(
        key="dsh",
        package="deepseek-harness-runtime-bin==0.2.1rc2",
        launch=launch_dsh,
        read_tool=("read", "file_path"),
        shell_tool=("bash", "command"),
        lookup_tool="mcp__docmap__lookup",
    ),
    Agent(
        key="claude",
        package="@anthropic-ai/claude-code@2.1.361",
        launch=launch_claude,
        read_tool=("Read", "file_path"),
        shell_tool=("Bash", "command"),
        lookup_tool="mcp__docmap__lookup",
    ),
    Agent(
        key="codex",
        package="@openai/codex@0.182.0",
        launch=launch_codex,
        read_tool=None,
        shell_tool=("exec_command", "cmd"),
        lookup_tool="lookup",
        lookup_namespace="mcp__docmap",
    ),
    Agent(
        key="gemini",
        package="@google/gemini-cli@0.72.0",
        launch=launch_gemini,
        read_tool=("read_file", "file_path"),
        shell_tool=("run_shell_command", "command"),
        lookup_tool="mcp_docmap_lookup",
    ),
    Agent(
        key="qwen",
        package="@qwen-code/qwen-code@0.35.1",
        launch=launch_qwen,
        read_tool=("read_file", "file_path"),
        shell_tool=("run_shell_command", "command"),
        lookup_tool="mcp__docmap__lookup",
    ),
    Agent(
        key="opencode",
        package="opencode-ai@1.19.6",
        launch=launch_opencode,
        read_tool=("read", "filePath"),
        shell_tool=("bash", "command"),
        lookup_tool="docmap_lookup",
    ),
]

if __name__ == "__main__":
    for agent in AGENTS:
        agent.install(Path(sys.argv[1]).resolve())
