"""A doc and its translations are one doc."""

import pytest

ENGLISH = "# Deploying\n\n## Rollback\n\nRun `kiln undo` to revert the release tag.\n"
CHINESE = "# 部署\n\n## 回滚\n\n运行 `kiln undo` 即可撤销这次发布的标签。\n"
GERMAN = "# Ausrollen\n\n## Zurückrollen\n\nMit `kiln undo` wird das Tag zurückgesetzt.\n"
DOCUSAURUS = "i18n/zh-Hans/docusaurus-plugin-content-docs/current/a.md"


def paths(repo, query, **options):
    return [hit.path for hit in repo.docs.lookup(query, **options).hits]


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("docs/en/a.md", "docs/zh/a.md"),
        ("docs/a.md", "docs/zh-CN/a.md"),
        ("a.md", "a.zh.md"),
        ("README.md", "README_CN.md"),
        ("README.en.md", "README.md"),
        ("docs/a.md", "docs/i18n/zh/a.md"),
        ("docs/a.md", DOCUSAURUS),
    ],
)
def test_one_hit_in_the_askers_language(repo, english, chinese):
    repo.write({english: ENGLISH, chinese: CHINESE})
    assert paths(repo, "how does kiln undo work") == [english]
    assert paths(repo, "kiln undo 是怎么回滚的") == [chinese]
    assert paths(repo, "kiln undo", path=chinese) == [chinese]


def test_without_it_the_source_is_given(repo):
    repo.write({"de/a.md": GERMAN, "en/a.md": ENGLISH})
    assert paths(repo, "kiln undo 是怎么回滚的") == ["en/a.md"]


def test_what_only_one_language_has_is_still_found(repo):
    repo.write({"en/a.md": ENGLISH, "zh/b.md": "# 支付\n\n用 `alipay_key` 签名，然后回调。\n"})
    repo.write({"zh/a.md": f"{CHINESE}\n## 镜像\n\n国内请把 `mirror_url` 指向镜像站。\n"})
    assert paths(repo, "alipay_key")[0] == "zh/b.md"
    assert paths(repo, "mirror_url")[0] == "zh/a.md"
    assert "Not in the docs" not in repo.docs.lookup("where is mirror_url").text


def test_translations_do_not_change_the_sources_ranking(repo):
    alone = repo.write({"en/a.md": ENGLISH}).docs.explain("revert a release")
    assert repo.write({"zh/a.md": CHINESE}).docs.explain("revert a release") == alone


def test_a_folder_that_only_looks_like_a_language_is_none(repo):
    repo.write({"hr/a.md": ENGLISH, "it/a.md": ENGLISH.replace("revert", "keep")})
    assert len(paths(repo, "kiln undo")) == 2


def test_a_translation_takes_over_when_its_source_is_deleted(repo):
    assert paths(repo.write({"a.md": ENGLISH, "a.zh.md": CHINESE}), "kiln undo") == ["a.md"]
    (repo.root / "a.md").unlink()
    assert paths(repo, "kiln undo") == ["a.zh.md"]


def test_folders_whose_file_names_are_translated_too(repo):
    for number in range(6):
        repo.write({f"en/page{number}.md": f"{ENGLISH}Case {number}.\n"})
        repo.write({f"zh/第{number}页.md": f"{CHINESE}情形 {number}。\n"})
    repo.write({"zh/支付.md": "# 支付\n\n用 `alipay_key` 签名，然后回调。\n"})
    assert {path[:2] for path in paths(repo, "how does kiln undo work", budget=2000)} == {"en"}
    assert {path[:2] for path in paths(repo, "kiln undo 怎么回滚", budget=2000)} == {"zh"}
    assert paths(repo, "alipay_key")[0] == "zh/支付.md"
