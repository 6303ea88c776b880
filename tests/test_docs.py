"""The manual is true. Run this file to rewrite the output of its examples."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import pytest
from conftest import DOCMAP, PROJECT, Repo

from docmap.cli import cli

PAGES = [*sorted(PROJECT.glob("*.md")), *sorted(PROJECT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"(?ms)^```console\n\$ docmap (.*?)\n(.*?)^```$")


def project_copy(folder):
    for name in ("samples", "gates"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns(".docmap"))
    return folder / "samples"


def with_real_output(text, samples):
    def run(example):
        command = [*DOCMAP, *shlex.split(example[1])]
        output = subprocess.run(command, cwd=samples, capture_output=True, encoding="utf-8").stdout
        return f"```console\n$ docmap {example[1]}\n{output}```"

    return EXAMPLE.sub(run, text)


def code(page, language):
    return re.findall(
        rf"(?ms)^```{language}\n(.*?)^```$", (PROJECT / page).read_text(encoding="utf-8")
    )[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_show_the_real_output(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    assert with_real_output(text, project_copy(tmp_path)) == text


def test_the_python_config_and_query_set_examples_work(clinic):
    subprocess.run(
        [sys.executable, "-c", code("docs/usage.md", "python")], cwd=clinic.root, check=True
    )
    clinic.write(
        {
            "docmap.yaml": code("docs/configuration.md", "yaml"),
            "gates/a.yaml": code("docs/gates.md", "yaml"),
        }
    )
    assert "README.md" not in clinic.mapped()
    clinic.run("gate")


def test_no_link_is_dead(tmp_path):
    pages = {page.relative_to(PROJECT): page.read_bytes() for page in PAGES}
    linked = [
        *PROJECT.glob("docs/*.*"),
        *PROJECT.glob("benchmarks/sets/*.txt"),
        PROJECT / "LICENSE",
    ]
    others = {file.relative_to(PROJECT): "" for file in linked}
    Repo(tmp_path / "manual").write(others | pages | {"docmap.yaml": "shell: false"}).run("check")


def commands(group, name):
    for command_name in group.list_commands(None):
        command = group.get_command(None, command_name)
        yield f"{name} {command_name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} {command_name}")


def test_every_command_is_in_the_manual_and_has_help():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, command in commands(cli, "docmap"):
        assert name.removesuffix(" report") in manual
        assert command.help
        assert all(option.help for option in command.params if isinstance(option, click.Option))


def test_usage_errors_are_one_line(repo):
    assert "Did you mean 'lookup'?" in repo.error("lokup")
    assert "docmap lookup --help" in repo.error("lookup")
    assert "not a folder" in repo.error("-C", "nowhere", "floor")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for variable in ("HOME", "DSH_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
            os.environ[variable] = scratch
        copy = project_copy(Path(scratch))
        for path in PAGES:
            path.write_text(
                with_real_output(path.read_text(encoding="utf-8"), copy), encoding="utf-8"
            )
