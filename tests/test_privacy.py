"""Nothing private reaches what is committed or published, and nothing tracked is dropped."""

import json
import os
import unicodedata

import pytest
from conftest import Repo

PUBLIC = {
    "README.md": "# Shop\n\nIt sells kettles.\n",
    "docs/deploy.md": "# Deploying\n\n## Rollback\n\nRevert the release tag.\n",
}
SECRET = "# Tapir plan\n\n## Tapir rollback\n\nThe tapir reverts the release tag.\n"
DOC = "# Title\n\nSome text.\n"


def everything_published(repo):
    repo.run("init", "--agent", "claude")
    repo.write({"gates/own.txt": "revert the release tag\n"}).run("gate", "--update-baseline")
    written = ["AGENTS.md", *(name for name, data in repo.files().items() if data)]
    names = [name for name in written if name.startswith(("AGENTS", "gates/", ".docmap-init"))]
    exports = [repo.run("export", form).stdout for form in ("llms.txt", "prefix")]
    return "\n".join([*map(repo.text, names), *exports]).lower()


def untracked(repo):
    repo.commit(PUBLIC).write({"docs/tapir.md": SECRET})


def personal(repo):
    repo.commit(PUBLIC | {"docs/tapir.local.md": SECRET})


def personal_without_git(repo):
    repo.write(PUBLIC | {"docs/tapir.local.md": SECRET})


def nested_repository(repo):
    repo.commit(PUBLIC)
    Repo(repo.root / "tapir").commit({"tapir.md": SECRET})


@pytest.mark.parametrize("hide", [untracked, personal, personal_without_git, nested_repository])
def test_a_private_doc_is_searched_but_never_published(repo, hide):
    hide(repo)
    published = everything_published(repo)
    assert "rollback" in published
    assert "tapir" not in published
    assert "tapir" in repo.first("tapir")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# Guide <!-- tapir -->\n\n<!-- tapir\n\n## tapir\n-->\n\nGo <!-- tapir --> on."),
        ("a.md", "# Guide\n\n[//]: # (tapir)\n\n- a <!--tapir-->\n\n|a|\n|-|\n|<!--tapir-->|"),
        ("a.md", "# Guide\n\n<p>Open <!-- a\n\n## tapir\n\ntapir --> it.</p>\n"),
        ("a.myst", "# Guide\n\n% The tapir is ours.\n\nOpen it."),
        ("docs/README", "Guide\n\n<!--\n\ntapir\n\n-->\n\n" + "Open it, and look inside. " * 3),
        ("a.mdx", "# Guide\n\n{/* tapir\n\ntapir */}\n\nOpen it."),
        ("a.rst", "Guide\n=====\n\n.. tapir\n   tapir\n\nOpen it."),
        ("a.adoc", "= Guide\n\n// tapir\n\n////\ntapir\n////\n\nOpen it."),
    ],
    ids=range(8),
)  # fmt: skip
def test_hidden_comments_are_not_published(repo, name, text):
    published = everything_published(repo.commit(PUBLIC | {name: text}))
    assert "guide" in published
    assert "tapir" not in published


def test_a_doc_counts_once_it_is_staged_or_while_nothing_is(repo):
    repo.write(PUBLIC).git("init")
    assert "Deploying" in repo.docs.shell().block
    repo.commit().write({"docs/plan.md": SECRET})
    assert "docs/plan.md" in repo.run("build").stderr
    repo.git("add", "docs/plan.md")
    assert "Tapir plan" in repo.docs.shell().block


def test_committing_a_new_doc_after_the_finish_hook_keeps_ci_green(repo, tmp_path):
    repo.commit(PUBLIC).run("build")
    repo.commit().write({"docs/new.md": "# Newer\n"}).run("build", "--hook")
    repo.commit().git("clone", ".", tmp_path / "ci")
    result = json.loads(Repo(tmp_path / "ci").run("check", "--json").stdout)
    assert result["failures"] == []
    assert "lacks the latest docs" in result["notes"][0]["message"]


def test_a_shell_that_names_a_deleted_doc_still_fails(repo):
    repo.commit(PUBLIC).run("build")
    repo.git("rm", "docs/deploy.md")
    assert "it names docs/ deploy.md" in repo.run("check", status=1).stdout


def test_ignore_rules_hold_when_git_distrusts_the_owner(repo, home):
    (home / "ignore").write_text("secret.md\n")
    repo.commit(PUBLIC).git("config", "core.excludesFile", home / "ignore")
    repo.write({"secret.md": SECRET, "draft.md": "# Draft\n"})
    distrust = os.environ | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    repo.run("lookup", "tapir", env=distrust, status=1)
    assert "draft.md" in repo.run("build", env=distrust).stderr


@pytest.mark.parametrize("config", [".gitconfig", ".config/git/config", "included"])
def test_a_change_to_gits_config_applies_at_once(repo, home, config):
    Repo(home).write({"ignore": "secret.md\n", ".gitconfig": "[include]\npath = ~/included\n"})
    assert "secret.md" in repo.commit(PUBLIC).write({"secret.md": SECRET}).docs.build().untracked
    Repo(home).write({config: "[core]\nexcludesFile = ~/ignore\n"})
    assert "secret.md" not in repo.mapped()


@pytest.mark.parametrize(("on_disk", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_names_match_however_their_accents_are_composed(repo, on_disk, typed):
    folder, pattern = (unicodedata.normalize(form, "privé") for form in (on_disk, typed))
    repo.write({f"{folder}/a.md": DOC})
    assert repo.docs.read(f"{pattern}/a.md").text == DOC.strip()
    assert repo.write({"docmap.yaml": f"exclude: [{pattern}/]"}).mapped() == []


@pytest.mark.parametrize("name", ["docmap.yml", ".docmap.yaml", "Docmap.yaml", "doc-map.ymal"])
@pytest.mark.parametrize("is_indexed", [True, False])
def test_a_misnamed_config_is_refused(repo, name, is_indexed):
    repo.write(PUBLIC)
    if is_indexed:
        repo.run("build")
    assert "docmap.yaml" in repo.write({name: "exclude: [docs/]"}).error("lookup", "rollback")


def test_init_says_when_git_ignores_what_it_wrote(repo):
    repo.commit(PUBLIC | {".gitignore": ".mcp.json\n"})
    last_paragraph = repo.run("init", "--agent", "claude").stdout.partition("ignores")[2]
    assert ".mcp.json" in last_paragraph


def test_a_tracked_or_included_folder_is_no_dependency(repo):
    repo.write({"k8s/Pods/a.md": DOC, "docs/Pods/b.md": DOC})
    assert repo.mapped() == ["docs/Pods/b.md"]
    assert repo.write({"docmap.yaml": "include: [k8s/Pods]"}).mapped() == ["k8s/Pods/a.md"]
    repo.commit({"docmap.yaml": ""}).write({"node_modules/x/c.md": DOC})
    assert repo.mapped() == ["docs/Pods/b.md", "k8s/Pods/a.md"]


def test_a_sparse_checkout_keeps_the_shell_and_its_links(repo):
    repo.commit(PUBLIC | {"README.md": "# Shop\n\n[Undo](docs/deploy.md#rollback)\n"}).run("build")
    shell = repo.commit().text("AGENTS.md")
    repo.git("sparse-checkout", "set", "src")
    assert not (repo.root / "docs").exists()
    repo.run("build")
    repo.run("check")
    assert repo.text("AGENTS.md") == shell
    assert repo.first("rollback") == "docs/deploy.md#rollback"


def test_what_a_sparse_checkout_leaves_out_is_never_replaced(repo):
    theirs = {".github/rules.md": "# Rules\n", ".claude/settings.json": '{"model": "opus"}'}
    repo.commit(PUBLIC | theirs | {"docmap.yaml": "shell: .github/rules.md"})
    repo.git("sparse-checkout", "set", "docs")
    assert "leaves out .github/rules.md" in repo.run("build").stderr
    assert "was not checked" in repo.run("check").stdout
    assert "sparse-checkout add" in repo.run("init", "--hook", "--agent", "claude").stdout
    assert not theirs.keys() & repo.files().keys()


def test_a_config_that_is_left_out_is_not_passed_over(repo):
    repo.commit(PUBLIC | {"docmap.yaml": "exclude: [docs/]"})
    repo.git("sparse-checkout", "set", "--no-cone", "/docs/")
    assert "leaves out docmap.yaml" in repo.error("build")


def test_a_broken_git_index_does_not_make_private_docs_public(repo):
    repo.commit(PUBLIC).write({"secret.md": SECRET, ".git/index": ""})
    assert "git status" in repo.error("build")
    assert "AGENTS.md" not in repo.files()
