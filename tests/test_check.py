"""`docmap check`, and the CI recipes that run it."""

import json
import os
import shlex
import subprocess
import sys

import pytest
import yaml
from conftest import DOCMAP, PROJECT

TARGET = {
    "docs/setup.md": '# Setup\n\n## Install it\n\n<a name="old"></a>\n\n## A & B\n\n## Two {#own}\n'
}


def check(repo, text, status):
    repo.write(TARGET | {"docs/a.md": f"# A\n\n{text}\n"}).docs.build()
    return repo.run("check", status=status).stdout


def test_a_stale_shell_fails_and_is_not_rewritten(clinic):
    clinic.run("check")
    before = clinic.write({"docs/new.md": "# 新文档\n"}).files()
    assert "AGENTS.md:3: the shell is out of date" in clinic.run("check", status=1).stdout
    assert clinic.files() == before
    assert (
        "over budget"
        in clinic.write({"docmap.yaml": "budgets: {shell: 600}"}).run("check", status=1).stdout
    )
    assert (
        "broken markers"
        in clinic.write({"AGENTS.md": "<!-- docmap:end -->"}).run("check", status=1).stdout
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "One,\ntwo [x](setup.md#instal-it).",
            "docs/a.md:4: dead link setup.md#instal-it: no such anchor.\n",
        ),
        ("[x](../setup.md#own)", "no such file.\n"),
        ("[x][r]\n\n[r]: gone.md", "docs/a.md:3: dead link gone.md"),
        ("| a |\n|-|\n| [x](#b) |", "docs/a.md:5: dead link #b"),
        ('See <a href="gone.md">this</a>.', "dead link gone.md"),
    ],
)
def test_dead_links_are_reported_without_a_guess(repo, text, message):
    assert message in check(repo, text, status=1)


def test_links_that_are_right_or_cannot_be_judged_pass(repo):
    repo.commit(
        {
            ".gitignore": "generated.md\n",
            "docs/my page.md": "# 用法\n",
            "docs/api.md": "# API\n\n::: pkg.module\n",
        }
    )
    targets = [
        *(
            "setup.md#install-it",
            "setup.md#old",
            "setup.md#a--b",
            "setup.md#own",
            "setup.md#L3",
            "#top",
        ),
        *(
            "my%20page.md#%E7%94%A8%E6%B3%95",
            "<my page.md>",
            "/docs/setup.md",
            "api.md#pkg.module.Thing",
            "generated.md",
        ),
        *(
            "https://example.com/a.md",
            "/guide/intro.md",
            "../intro",
            "intro.html#x",
            "../../up.md",
            "{{x}}.md",
        ),
    ]
    examples = "\n\n`[x](no.md)`\n\n```\n[x](no.md)\n```\n\n<!-- [x](no.md) -->\n\n\\[x](no.md)"
    assert (
        check(repo, " ".join(f"[x]({target})" for target in targets) + examples, status=0)
        == "check passed\n"
    )


def run_script(command, repo):
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "GITHUB_ACTIONS": "true"}
    return subprocess.run(
        shlex.split(command), cwd=repo.root, env=environment, capture_output=True, text=True
    )


def test_the_pre_commit_hook(clinic):
    hooks = {
        hook["id"]: hook
        for hook in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    }
    clinic.write({"docs/new.md": "# 新文档\n"})
    steps = ["docmap-check", "docmap-build", "docmap-check"]
    assert [run_script(hooks[name]["entry"], clinic).returncode for name in steps] == [1, 0, 0]


def test_the_github_actions_example(clinic):
    workflow = yaml.safe_load((PROJECT / "docs/github-actions.yml").read_text())
    commands = [
        step["run"]
        for step in workflow["jobs"]["docs"]["steps"]
        if step.get("run", "").startswith("docmap")
    ]
    clinic.write({"gates/a.yaml": (PROJECT / "gates/keywords.yaml").read_bytes()})
    assert [run_script(command, clinic).returncode for command in commands] == [0, 0]
    (clinic.root / "docs/print.md").unlink()
    for command in commands:
        done = run_script(command, clinic)
        assert done.returncode == 1
        assert "::error file=" in done.stdout


def failures(repo, *options):
    done = subprocess.run(
        [*DOCMAP, "check", "--json", *options], cwd=repo.root, capture_output=True
    )
    report = json.loads(done.stdout)
    assert done.returncode == bool(report["failures"])
    return [one["subject"] or one["kind"] for one in report["failures"]]


def test_a_baseline_accepts_todays_findings_and_no_more(repo):
    files = {"docs/a.md": "[x](a1.md) [y](a2.md)\n", "AGENTS.md": "Never.\n" * 3000}
    repo.commit(files).run("build")
    assert "Next: mend them, or accept them" in repo.run("check", status=1).stdout
    assert failures(repo, "--update-baseline") == []
    repo.commit({"docs/a.md": "# Moved down\n\n[x](a1.md)\n", "docs/new.md": "# New\n"}).run(
        "build"
    )
    report = repo.run("check").stdout
    assert "mended in docs/a.md: dead link a2.md" in report
    assert report.endswith("check passed, with 2 accepted in .docmap-baseline.json\n")
    repo.write(
        {
            "docs/a.md": "[x](a1.md)\n\n[again](a1.md)\n",
            "AGENTS.md": repo.text("AGENTS.md") + "More.\n",
        }
    )
    assert failures(repo) == ["a1.md", "floor"]
    assert "not a valid baseline" in repo.write({".docmap-baseline.json": "<<<<"}).error("check")


def test_links_can_be_excused_and_the_doc_stays_in_search(repo):
    repo.write(
        {
            "docmap.yaml": "shell: off\nignore_links_in: [drafts/]\nignore_links_to: ['api/*.md']",
            "drafts/a.md": "# Puffins\n\n[x](no.md)\n",
            "docs/a.md": "[x](api/no.md)\n\n<!-- docmap:ignore -->\n[x](b.md)\n\n"
            "[x](c.md) <!-- docmap:ignore -->\n[x](d.md)\n",
        }
    )
    assert failures(repo) == ["d.md"]
    assert repo.first("puffins") == "drafts/a.md#puffins"


def test_hundreds_of_findings_are_told_briefly(repo):
    links = "".join(f"[x](no{n}.md)\n" for n in range(10))
    repo.write({f"d{n}.md": links for n in range(40)} | {"docmap.yaml": "shell: off"})
    brief = repo.run("check", status=1).stdout
    assert len(brief.splitlines()) < 100
    assert "and 200 more in 20 other files; --all lists them\ncheck failed: 400 to fix" in brief
    assert repo.run("check", "--all", status=1).stdout.count("dead link") == 400
