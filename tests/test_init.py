"""`docmap init`."""

import json
import tomllib

import pytest
from conftest import Repo

from docmap.hosts import jsonc

ALL = [
    "--hook",
    "--steer",
    "--agent",
    "dsh,claude,codex,cursor,copilot,gemini,qwen,opencode,codebuddy",
]
DOC = {"docs/deploy.md": "# Deploying\n\n## Rollback\n\nRevert the release tag.\n"}
THEIRS = {
    "AGENTS.md": "# Rules\r\n\r\nBe kind.",
    "CLAUDE.md": "Use tabs.",
    "GEMINI.md": "Mixed\r\nline ends\n",
    ".mcp.json": '{"mcpServers":{"other":{"command":"x"}}}',
    ".claude/settings.json": '{\n\t"hooks": {\n\t\t"Stop": [{"hooks": []}]\n\t}\n}\n',
    ".codex/config.toml": "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'x'",
    ".cursor/mcp.json": '\ufeff{\r\n  "mcpServers": {}\r\n}',
    ".vscode/mcp.json": (
        '// mine\n{ // "docmap"\n  "servers": {\n    /* a */ "other": {"url": "http://x//y"},\n '
        " },\n}\n"
    ),
    ".gemini/settings.json": "{}",
}


def test_it_wires_the_agents_that_it_finds(repo, home):
    text = (
        repo.write(
            DOC | {"CLAUDE.md": "Use tabs.\n", "AGENTS.md": "Be brief.\n", ".codex/config.toml": ""}
        )
        .run("init")
        .stdout
    )
    assert text.startswith("agents: Claude Code, Codex\n")
    assert repo.text("CLAUDE.md") == "Use tabs.\n\n@AGENTS.md\n"
    assert json.loads(repo.text(".mcp.json"))["mcpServers"]["docmap"]["args"] == ["mcp"]
    assert tomllib.loads(repo.text(".codex/config.toml")) == {
        "mcp_servers": {"docmap": {"command": "docmap", "args": ["mcp"]}}
    }
    assert "deploy.md#rollback" in repo.text("gates/starter.yaml")
    repo.run("gate")
    repo.run("check")
    assert not list(home.iterdir())


def test_for_dsh_it_prints_the_patch(repo):
    assert (
        "name: '@deepseek-ai/dsh-mcp-client'"
        in repo.write(DOC).run("init", "--agent", "dsh").stdout
    )


def test_agents_md_alone_names_no_one_agent(repo):
    text = (
        repo.write(DOC | {"AGENTS.md": "Mine.\n", ".agents/skills/a/SKILL.md": "# A"})
        .run("init")
        .stdout
    )
    assert all(name in text.partition("\n")[0] for name in ("DSH", "Codex", "OpenCode"))
    assert "name yours with --agent" in text


@pytest.mark.parametrize("theirs", [{}, THEIRS], ids=["empty", "their own files"])
def test_it_is_idempotent_and_remove_restores_every_byte(repo, theirs):
    before = repo.write(DOC | theirs).files()
    assert "added" in repo.run("init", "--dry-run", *ALL).stdout
    assert repo.files() == before
    assert "left alone" not in repo.run("init", *ALL).stdout
    wired = repo.files()
    assert "added" not in repo.run("init", *ALL).stdout
    repo.run("init", "--remove", "--dry-run")
    assert repo.files() == wired
    for agent in json.loads(repo.run("floor", "--json").stdout)["agents"]:
        assert [file["path"] for file in agent["files"]].count("AGENTS.md") == 1
    for name in (name for name in wired if name.endswith(".json")):
        assert (
            "docmap" in json.dumps(jsonc.loads(repo.text(name).lstrip("\ufeff")))
            or name == ".docmap-init.json"
        )
    repo.run("init", "--remove")
    assert repo.files() == before


def test_remove_leaves_what_was_there_or_came_since(repo):
    own = '{"mcpServers": {"docmap": {"command": "uvx"}}}'
    repo.write(DOC | {".mcp.json": own}).docs.build()
    repo.run("init", "--agent", "claude", "--agent", "cursor")
    cursor = json.loads(repo.text(".cursor/mcp.json"))
    cursor["mcpServers"] = {"first": {}} | cursor["mcpServers"]
    repo.write(
        {
            ".cursor/mcp.json": json.dumps(cursor),
            "CLAUDE.md": "@AGENTS.md\nMine.\n",
            "gates/starter.yaml": "- mine",
        }
    )
    assert "gates/starter.yaml was left alone" in repo.run("init", "--remove").stdout
    assert json.loads(repo.text(".cursor/mcp.json")) == {"mcpServers": {"first": {}}}
    assert (repo.text(".mcp.json"), repo.text("CLAUDE.md"), repo.text("gates/starter.yaml")) == (
        own,
        "Mine.\n",
        "- mine",
    )
    assert "docmap:start" in repo.text("AGENTS.md")


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", ".mcp.json", '{"mcpServers": '),
        ("claude", ".mcp.json", '{"mcpServers": []}'),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", "mcp_servers = {other = {command = 'x'}}"),
    ],
)
def test_a_file_that_it_cannot_edit_is_left_alone(repo, agent, name, text):
    output = repo.write(DOC | {name: text}).run("init", "--agent", agent).stdout
    assert repo.text(name) == text
    assert '"mcp"' in output.partition(f"{name} was left alone")[2]


def test_it_changes_only_the_repo(repo, tmp_path):
    outside = Repo(tmp_path / "outside").write({"settings.json": "{}"})
    (repo.write(DOC).root / ".claude").symlink_to(outside.root)
    assert "left alone" in repo.run("init", "--hook").stdout
    assert outside.files() == {"settings.json": b"{}"}


def test_no_import_where_the_shell_is_loaded_already(repo):
    repo.write(
        DOC
        | {
            "AGENTS.md": "Mine.\n",
            ".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}',
        }
    )
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.run("init")
    assert "@" not in repo.text("AGENTS.md")
    assert "GEMINI.md" not in repo.files()


@pytest.mark.parametrize(
    "trouble", [{}, {"docmap.yaml": "oops: 1"}, {"AGENTS.md": "<!-- docmap:end -->"}]
)
def test_the_finish_hook_can_never_send_the_agent_back(repo, trouble):
    repo.write(DOC).run("init", "--hook", "--agent", "claude")
    [hook] = json.loads(repo.text(".claude/settings.json"))["hooks"]["Stop"][0]["hooks"]
    done = repo.write({"new.md": "# Puffin\n"} | trouble).run(
        *hook["command"].split()[1:], input="{}"
    )
    assert done.stdout == ""
    assert ("Puffin" in repo.text("AGENTS.md")) != bool(trouble)


@pytest.mark.parametrize("names", [["GEMINI.md", "AGENTS.md"], ["CONTEXT.md"]])
def test_geminis_own_file_names(repo, names):
    repo.write(DOC | {".gemini/settings.json": json.dumps({"context": {"fileName": names}})}).run(
        "init"
    )
    assert ("GEMINI.md" in repo.files()) == ("AGENTS.md" not in names)
    [floor] = json.loads(repo.run("floor", "--agent", "gemini", "--json").stdout)["agents"]
    assert "AGENTS.md" in [file["path"] for file in floor["files"]]
    repo.run("check")


def test_remove_can_be_tried_again_once_a_file_is_mended(repo):
    before = repo.write(DOC | {"gates/.gitkeep": "", ".cursor/hooks.json": "{}"}).files()
    repo.run("init", "--hook")
    repo.run("gate")
    hooks = repo.text(".cursor/hooks.json")
    assert json.loads(hooks)["version"] == 1
    assert (
        "left alone"
        in repo.write({".cursor/hooks.json": hooks + "<<<<"}).run("init", "--remove").stdout
    )
    repo.write({".cursor/hooks.json": hooks}).run("init", "--remove")
    assert repo.files() == before


def test_a_long_agents_md_is_not_imported(repo):
    before = repo.write(DOC | {"AGENTS.md": "A manual.\n" * 900, "CLAUDE.md": "Mine.\n"}).files()
    floors = json.loads(repo.run("init", "--agent", "claude,gemini,dsh", "--json").stdout)["floors"]
    for name in ("CLAUDE.md", "GEMINI.md"):
        assert "@" not in repo.text(name)
        assert "docmap lookup" in repo.text(name)
    assert [0 < floor["after"] - floor["before"] <= 2000 for floor in floors] == [True] * 3
    assert "sees a reminder" in repo.run("floor", "--agent", "claude").stdout
    wired = repo.files()
    repo.run("init", "--agent", "claude,gemini")
    assert repo.files() == wired
    repo.run("init", "--remove")
    assert repo.files() == before


def test_removing_one_agent_keeps_what_another_shares(repo):
    repo.write(DOC | {"opencode.jsonc": "// mine\n{}"}).run(
        "init", "--agent", "claude,codebuddy,opencode"
    )
    repo.run("init", "--remove", "--agent", "codebuddy")
    assert "docmap" in repo.text(".mcp.json")
    assert "docmap" in repo.text("opencode.jsonc")
