"""`docmap check`, and the CI recipes that run it."""

import os
import shlex
import subprocess
import sys

import pytest
import yaml
from conftest import PROJECT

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
            (
                "docs/a.md:4: dead link setup.md#instal-it: no such anchor. Likely:"
                " setup.md#install-it"
            ),
        ),
        ("[x](../setup.md#own)", "no such file. Likely: setup.md#own"),
        ("[x][r]\n\n[r]: gone.md", "docs/a.md:3: dead link gone.md"),
        ("| a |\n|-|\n| [x](#b) |", "docs/a.md:5: dead link #b"),
        ('See <a href="gone.md">this</a>.', "dead link gone.md"),
    ],
)
def test_dead_links_are_reported_with_a_fix(repo, text, message):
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
            "setup.md#a-b",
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
            "a.png",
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
