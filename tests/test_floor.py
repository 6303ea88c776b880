"""`docmap floor`."""

import json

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
    assert "move AGENTS.md#数据库" in advice["dsh"]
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
    repo.write({"CLAUDE.md": "@~/.claude/CLAUDE.md\n", ".cursorrules": "x" * 30_000})
    assert "over budget" not in repo.run("build").stdout
    assert "Claude Code: OVER" in repo.run("floor").stdout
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
