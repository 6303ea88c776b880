"""Docs are read in the encodings that people save them in, and never written on a guess."""

import pytest
from conftest import Repo

TEXTS = {
    "gbk": "# 仓库\n\n## 盘点\n\n每月最后一个工作日核对货架，差异超过百分之二要上报。\n",
    "big5": "# 倉庫\n\n## 盤點\n\n每月最後一個工作日核對貨架，差異超過百分之二要上報。\n",
    "shift_jis": "# 倉庫\n\n## 棚卸し\n\n毎月の最終営業日に棚を確認し、差があれば報告します。\n",
    "euc_kr": "# 창고\n\n## 재고 조사\n\n매월 마지막 근무일에 선반을 확인하고 차이를 보고합니다.\n",
    "cp1252": "# Stock\n\n## Counting\n\nWe count the shelves monthly, and don’t skip one.\n",
    "utf-16": "# Stock 上下\n\n## Counting\n\n“Monthly” — 不要跳过。\n",
    "utf-8-sig": "# Stock\n\n## Counting\n\nMüller counts monthly.\n",
}


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_doc_reads_as_its_clean_copy(repo, tmp_path, encoding, newline):
    text = TEXTS[encoding]
    clean = Repo(tmp_path / "clean").write({"a.md": text})
    repo.write({"a.md": text.replace("\n", newline).encode(encoding)})
    assert repo.docs.read("a.md").text == text.strip()
    assert repo.docs.cards() == clean.docs.cards()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_so_does_the_config(repo, encoding):
    config = "synonyms:\n  - [小黄单, 盘点]\n".encode(encoding)
    assert repo.write({"a.md": TEXTS["gbk"], "docmap.yaml": config}).first("小黄单") == "a.md#盘点"


@pytest.mark.parametrize(
    "text",
    [
        "# 锁\n",
        "# é\n",
        "# Müller\n",
        "# A → B\n\n" + "Plain words.\n" * 30_000 + "© 2020\n",
        "# Log\n\n\x1b[31mfailed\x1b[0m 失败\n",
        "# Sums\n\n+AGE- and +ZeVnLIqe-\n",
    ],
    ids=range(6),
)
def test_utf8_is_never_taken_for_anything_else(repo, text):
    assert repo.write({"a.md": text}).docs.read("a.md", 10**6).text == text.strip()


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "# Notes".encode("utf-16-le")])
def test_what_is_not_text_is_named(repo, data):
    assert "save it as UTF-8" in repo.write({"a.md": data}).docs.build().skipped["a.md"]


@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
def test_a_file_that_is_not_utf8_is_not_rewritten(repo, encoding):
    before = repo.write({"AGENTS.md": TEXTS[encoding].encode(encoding), "a.md": "# A\n"}).files()
    assert "save it as UTF-8" in repo.error("build")
    assert "save it as UTF-8" in repo.run("init").stdout
    assert repo.files()["AGENTS.md"] == before["AGENTS.md"]


def test_toml_front_matter_is_toml(repo):
    front = "title = '''Café \"menu\"'''\naliases = [\n 'a', # why\n]\n[extra]\ntitle = 'No'"
    [card] = repo.write({"a.md": f"+++\n{front}\n+++\n\nText.\n"}).docs.cards()
    assert (card.title, list(card.aliases)) == ('Café "menu"', ["a"])


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", "注意事项"),
        ("big5", "注意事項"),
        ("euc_kr", "주의 사항"),
        ("cp1251", "Развёртывание"),
    ],
)
def test_a_few_other_words_in_an_english_doc(repo, encoding, words):
    text = "Deploy the service, and then check that its health page is green.\n" * 40 + words
    assert repo.write({"a.md": text.encode(encoding)}).docs.read("a.md").text == text
