"""`docmap floor`."""

import json

import pytest

SKILL = "---\nname: deploy\ndescription: " + "d" * 2000 + "\n---\nThe body is not sent.\n"


def floors(repo):
    return {
        agent["agent"]: agent for agent in json.loads(repo.run("floor", "--json").stdout)["agents"]
    }


def sizes(floor):
    return {file["path"]: file["characters"] for file in floor["files"]}


def test_each_agent_loads_its_own_files(repo):
    found = floors(
        repo.write(
            {
                "AGENTS.md": "规则",
                "CLAUDE.md": "<!-- unsent -->\n@docs/a.md `@docs/no.md`\n```\n@docs/no.md\n```\n",
                "docs/a.md": "@b.md",
                "docs/b.md": "@a.md",
                "docs/no.md": "no",
                "pkg/AGENTS.md": "on demand",
                ".claude/rules/on.md": "on",
                ".claude/rules/off.md": "---\npaths: [src]\n---\noff",
                ".cursor/rules/on.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\non",
                ".cursor/rules/ask.mdc": "---\ndescription: ask me\n---\noff",
                ".cursor/rules/off.mdc": "---\nglobs: *.ts\n---\noff",
                ".github/instructions/on.instructions.md": "---\napplyTo: '**'\n---\non",
                ".agents/skills/deploy/SKILL.md": SKILL,
                ".claude/skills/deploy/SKILL.md": SKILL,
            }
        )
    )
    assert sizes(found["dsh"]) == {
        "AGENTS.md": 2,
        "CLAUDE.md": 61,
        ".agents/skills/deploy/SKILL.md": 508,
    }
    assert sizes(found["claude"]) == {
        "CLAUDE.md": 45,
        "docs/a.md": 5,
        "docs/b.md": 5,
        ".claude/rules/on.md": 2,
        ".claude/skills/deploy/SKILL.md": 1544,
    }
    assert sizes(found["codex"]) == {"AGENTS.md": 2, ".agents/skills/deploy/SKILL.md": 38}
    assert found["codex"]["files"][0]["bytes"] == 6
    assert {path: size for path, size in sizes(found["cursor"]).items() if "rules" in path} == {
        ".cursor/rules/ask.mdc": 6,
        ".cursor/rules/on.mdc": 2,
    }
    assert ".github/instructions/on.instructions.md" in sizes(found["copilot"])
    assert list(sizes(found["gemini"])) == [".agents/skills/deploy/SKILL.md"]


def test_it_says_what_to_do(repo):
    rules = "# Rules\n\n## 数据库\n\n" + "".join(
        f"第 {n} 条：迁移之前先备份，再在预发环境演练一遍。\n" for n in range(600)
    )
    markers = "\n<!-- docmap:start -->\n<!-- docmap:end -->\n"
    repo.write({"AGENTS.md": rules + markers, "CLAUDE.md": rules[:3000]}).docs.build()
    advice = {agent: "\n".join(floor["advice"]) for agent, floor in floors(repo).items()}
    assert "twice, in AGENTS.md and CLAUDE.md" in advice["dsh"]
    assert "docmap slim" in repo.run("floor").stdout
    assert "the shell with it" in advice["codex"]
    assert "never sees the shell" in advice["claude"]
    assert "shell" not in advice["dsh"]


def test_equal_files_count_once_for_dsh(repo):
    assert list(
        sizes(floors(repo.write({"AGENTS.md": "Same.\n", "CLAUDE.md": "\nSame."}))["dsh"])
    ) == ["AGENTS.md"]


def test_check_counts_only_the_repos_verified_files(repo, home):
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("x" * 30_000)
    repo.write(
        {
            "CLAUDE.md": "@~/.claude/CLAUDE.md\n",
            ".github/skills/a/SKILL.md": SKILL,
            "CLAUDE.local.md": "x" * 30_000,
        }
    )
    assert "over budget" not in repo.run("build").stdout
    assert "Claude Code: OVER" in repo.run("floor", "--agent", "claude").stdout
    repo.run("check")
    assert "over budget" in repo.write({"GEMINI.md": "x" * 20_001}).run("build").stdout
    assert "GEMINI.md:1: always-on text is over the budget" in repo.run("check", status=1).stdout
    repo.write({"docmap.yaml": "agents: [dsh, claude]"}).run("check")


def test_a_root_inside_a_larger_repository(repo):
    repo.commit(
        {"AGENTS.md": "x" * 33_000, "web/AGENTS.md": "Mine.\n", "web/AGENTS.local.md": "x" * 21_000}
    )
    repo.run("-C", "web", "build")
    assert (
        "of AGENTS.md, the shell with it"
        in repo.run("-C", "web", "floor", "--agent", "codex").stdout
    )
    repo.run("-C", "web", "check")


def test_it_names_the_file_that_hides_the_shell(repo):
    repo.write({"AGENTS.override.md": "Mine.\n"}).docs.build()
    assert "AGENTS.override.md hides AGENTS.md" in floors(repo)["codex"]["advice"][0]


def test_an_overrun_is_blamed_on_a_file_that_counts(repo):
    rules = {"AGENTS.md": "Shared rule.\n" * 2000, "CLAUDE.local.md": "My own rule.\n" * 2500}
    repo.write(rules | {"CLAUDE.md": "@AGENTS.md\n", "docmap.yaml": "agents: [claude]"})
    report = repo.run("check", status=1).stdout
    [line] = [line for line in report.splitlines() if "always-on text is over" in line]
    assert line.startswith("AGENTS.md")


def loaded(repo, agent, *place):
    [floor] = json.loads(repo.run("floor", *place, "--agent", agent, "--json").stdout)["agents"]
    return [file["path"] for file in floor["files"]]


def test_each_chain_of_nested_files_has_the_budget(repo):
    sizes = {"AGENTS.md": 9000, "api/AGENTS.md": 9000, "api/v1/AGENTS.md": 18_000}
    files = {path: f"{path}\n".ljust(size, "x") for path, size in sizes.items()}
    repo.commit(
        files
        | {"tests/fixtures/AGENTS.md": "x" * 50_000, "docmap.yaml": "shell: off\ninclude: [docs/]"}
    )
    [failure] = json.loads(repo.run("check", "--json", status=1).stdout)["failures"]
    assert failure["file"] == "api/v1/AGENTS.md"
    assert "Codex drops 3,232 bytes" in failure["message"]
    assert "in api/v1/ it has 36,000 characters" in repo.run("floor").stdout
    assert loaded(repo, "codex", "api/v1/new.py") == list(sizes)
    assert loaded(repo, "zed", "api/v1/") == ["AGENTS.md"]


def test_chinese_can_be_cut_off_within_the_budget(repo):
    repo.write({"AGENTS.md": "字" * 12_000, "docmap.yaml": "shell: off"})
    assert "is cut off (Codex drops 3,234 bytes)" in repo.run("check", status=1).stdout
    repo.write({".codex/config.toml": "project_doc_max_bytes = 40000"}).run("check")


def test_a_path_brings_in_the_rules_scoped_to_it(repo):
    rules = {
        "claude": (".claude/rules/a.md", 'paths: ["src/**/*.{ts,tsx}"]'),
        "cursor": (".cursor/rules/a.mdc", "globs: *.py, *.{ts,tsx}"),
        "copilot-cli": (".github/instructions/a.instructions.md", "applyTo: 'src/**'"),
    }
    repo.write({path: f"---\n{front}\n---\nA rule.\n" for path, front in rules.values()})
    for agent, (path, _) in rules.items():
        assert loaded(repo, agent, "src/ui/button.tsx") == [path]
        assert loaded(repo, agent, "lib/a.go") == loaded(repo, agent) == []


def test_the_agents_own_options_and_habits(repo, tmp_path):
    (tmp_path / "CLAUDE.md").write_text("Above the repo.")
    repo.commit(
        {
            "TEAM.md": "Ours.",
            "GEMINI.md": "Gemini's.",
            "CLAUDE.md": "Excluded.",
            ".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]',
            ".gemini/settings.json": '{"context": {"fileName": "TEAM.md"}}',
            ".claude/settings.json": '{"claudeMdExcludes": ["**/repo/CLAUDE.md"]}',
            ".claude/rules/a.md": "@../../TEAM.md",
            ".claude/commands/ship.md": "Ship the branch.\n\nThe body is not sent.",
        }
    )
    assert loaded(repo, "codex") == ["TEAM.md"]
    assert loaded(repo, "gemini") == ["GEMINI.md", "TEAM.md"]
    assert loaded(repo, "zed") == loaded(repo, "amp") == ["CLAUDE.md"]
    assert sizes(floors(repo)["claude"]) == {
        str(tmp_path / "CLAUDE.md"): 15,
        ".claude/rules/a.md": 14,
        "TEAM.md": 5,
        ".claude/commands/ship.md": len("ship: Ship the branch."),
    }


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("CLAUDE.md", ""),
        ("GEMINI.md", ""),
        ("TEAM.md", 'project_doc_fallback_filenames = ["TEAM.md"]'),
    ],
)
def test_build_hides_no_file_behind_a_new_agents_md(repo, name, config):
    repo.write({name: "Use tabs.\n", ".codex/config.toml": config, "docs/a.md": "# A\n"})
    assert "was 10)" in repo.run("build").stdout
    assert "AGENTS.md" not in repo.files()
    repo.write({"AGENTS.md": "Added later.\n"}).run("build")
    assert "docmap:start" in repo.text(name)
    assert repo.text("AGENTS.md") == "Added later.\n"
