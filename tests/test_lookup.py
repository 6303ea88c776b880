"""What a lookup promises."""

import json
import re
from pathlib import Path

import pytest
from opencc import OpenCC

import docmap
from docmap.index.terms import analyse, phrase
from docmap.tokens import count_tokens

OTHERS = {
    "ops.md": (
        "# Operations\n\n## Backups\n\nBackups run nightly.\n\n## Rollback\n\nRevert the release"
        " tag.\n"
    ),
    "billing.md": "# 收费\n\n## 退款\n\n退款原路返回。\n\n## 发票\n\n发票月底开具。\n",
}


def test_a_hit_says_where_and_what(shared_clinic):
    reply = json.loads(
        shared_clinic.run("lookup", "改了配置咋没生效", "--terms", "热加载", "--json").stdout
    )
    hit = reply["hits"][0]
    assert reply["status"] == "ok"
    assert (hit["ref"], hit["headings"]) == ("docs/config.md#热加载", ["配置说明", "热加载"])
    assert reply["text"].startswith(
        f"docs/config.md#热加载 L{hit['line']}-{hit['end_line']} [in full]\n"
    )
    assert all(
        piece in shared_clinic.text(hit["path"])
        for piece in re.split("[\n…]", hit["excerpt"].replace(" … ", "…"))
    )
    assert reply["text"] == shared_clinic.docs.lookup("改了配置咋没生效", "热加载").text


def test_one_row_of_a_huge_table_is_found_shown_and_read(repo):
    rows = "".join(
        f"| E{n:04} | tray {n} is jammed again | call the desk about it |\n" for n in range(900)
    )
    repo.write({"codes.md": f"# Codes\n\n| code | meaning | remedy |\n|---|---|---|\n{rows}"})
    hit = repo.docs.lookup("E0777").hits[0]
    header, row = (
        "| code | meaning | remedy |",
        "| E0777 | tray 777 is jammed again | call the desk about it |",
    )
    assert (hit.line, hit.ref) == (1, "codes.md:782")
    assert hit.excerpt.startswith(header)
    assert row in hit.excerpt
    assert repo.docs.read(hit.ref).text.startswith(f"{header}\n{row}\n")


@pytest.mark.parametrize(
    ("query", "ref"),
    [
        ("想退钱", "billing.md#退款"),
        ("how do I get my money back", "billing.md#退款"),
        ("怎么回滚", "ops.md#rollback"),
        ("ＢＡＣＫＵＰＳ", "ops.md#backups"),
        ("nigthly", "ops.md#backups"),
    ],
)
def test_other_words_for_the_same_thing(repo, query, ref):
    assert repo.write(OTHERS).first(query) == ref


def test_a_repos_own_synonyms_apply_at_once(repo):
    assert repo.write(OTHERS).docs.lookup("小黄单").status == "none"
    reply = repo.write({"docmap.yaml": "synonyms:\n  发票: 小黄单，yellow slip\n"}).docs.lookup(
        "小黄单"
    )
    assert (reply.status, reply.hits[0].ref) == ("ok", "billing.md#发票")
    assert repo.first("yellow slips") == "billing.md#发票"
    assert repo.write({"docmap.yaml": ""}).docs.lookup("小黄单").status == "none"


@pytest.mark.parametrize("query", ["quokka", "", "?!"])
def test_no_match_points_to_the_cards(shared_clinic, query):
    text = shared_clinic.run("lookup", query, status=1).stdout
    assert text.startswith("docmap: no match")
    assert "docmap card" in text


def test_a_clear_winner_gets_the_text_and_a_close_call_the_hits(shared_clinic):
    clear, close = (
        shared_clinic.docs.lookup("offset_x_mm 纸张设置"),
        shared_clinic.docs.lookup("处方"),
    )
    assert len(clear.hits) < len(close.hits) == 5
    assert len(clear.hits[0].excerpt) > len(close.hits[0].excerpt)
    assert len(shared_clinic.docs.lookup("处方", budget=900).hits) > 5


def test_copies_do_not_crowd_out_the_answer(repo):
    text = "# Tokens\n\n## Rotation\n\nRotate the signing token monthly with the vault tool.\n"
    repo.write({f"archive/v{n}/auth.md": text for n in range(60)})
    repo.write(
        {
            "docs/auth.md": text,
            "docs/auth.zh.md": "# 令牌\n\n## 轮换\n\n每月用 vault 轮换签名 token。\n",
        }
    )
    repo.write({"ci.md": "# CI\n\n## Secrets\n\nRotate the signing token in the runner too.\n"})
    assert {hit.path for hit in repo.docs.lookup("rotate signing token").hits} == {
        "docs/auth.md",
        "ci.md",
    }


def test_a_list_of_links_ranks_below_what_it_lists(repo):
    contents = "# Index\n\n" + "".join(
        f"- [Nightly backups {n}](ops.md#backups)\n" for n in range(4)
    )
    assert repo.write(OTHERS | {"index.md": contents}).first("nightly backups") == "ops.md#backups"


def test_filters(shared_clinic):
    lookup = shared_clinic.docs.lookup
    assert {hit.path for hit in lookup("短信", path="docs/runbooks/sms.md").hits} == {
        "docs/runbooks/sms.md"
    }
    assert {hit.path.rpartition("/")[0] for hit in lookup("处方", path="docs/api/").hits} == {
        "docs/api"
    }
    assert {hit.kind for hit in lookup("短信", kind="skill").hits} == {"skill"}
    assert "Did you mean 'skill'?" in shared_clinic.error("lookup", "x", "--kind", "skills")
    assert "not in the map" in shared_clinic.error("lookup", "x", "--path", "nowhere")


def test_a_flag_can_be_asked_about_on_the_command_line(repo):
    repo.write(
        {"cli.md": "# CLI\n\n## Fresh\n\nPass `--no-cache`.\n\n## Cache\n\nNo cache is shared.\n"}
    )
    assert repo.run("lookup", "--no-cache").stdout.startswith("cli.md#fresh")


def test_explain_accounts_for_the_score(repo):
    text = repo.write(OTHERS).run("lookup", "想退钱", "--explain").stdout
    score = float(re.search(r"1\. billing.md#退款  score (\S+),", text)[1])
    parts = re.findall(r"[+-]\d+\.\d+", re.search("signals: (.*)", text)[1])
    assert sum(map(float, parts)) == pytest.approx(score, abs=0.2)
    assert "退款 (synonym for 退钱): heading ×1, body ×1" in text


@pytest.mark.parametrize(
    ("text", "deepseek_tokens"),
    [
        (
            (
                "A lookup returns the sections that best answer a question, and says when it is"
                " unsure."
            ),
            18,
        ),
        ("改完配置以后没有生效，先确认这一项是否支持热加载，不支持就需要重启服务。", 21),
        (
            (
                "def get_user(user_id: int) -> User:\n    return"
                " db.query(User).filter_by(id=user_id).one()\n"
            ),
            26,
        ),
    ],
)
def test_the_token_estimate_is_near_the_truth(text, deepseek_tokens):
    assert count_tokens(text) == pytest.approx(deepseek_tokens, rel=0.3)


def test_every_traditional_character_converts_as_opencc_has_it():
    characters = [chr(code) for code in range(0x4E00, 0xA000)]
    assert (
        analyse(" ".join(characters)).split()
        == OpenCC("t2s").convert("\n".join(characters)).split()
    )


def test_the_thesaurus_is_well_formed():
    """Its Chinese is indexed as it stands, so it must already be as a query would be."""
    for file in Path(docmap.__file__).with_name("vocabulary").iterdir():
        header, *lines = file.read_text(encoding="utf-8").splitlines()
        assert header.startswith("# Model-written")
        for line in (line for line in lines if line and line[0] != "#"):
            for entry in re.split(r", | [|>] ", line):
                assert phrase(entry) == entry if min(entry) >= "一" else phrase(entry), line


def test_an_identifier_that_the_docs_lack_is_not_answered_by_its_like(repo):
    repo.write(
        OTHERS | {"codes.md": "# Codes\n\nError ERR1002 means a bad sha256 in `max_size`.\n"}
    )
    for name in ("ERR9999", "sha512", "max_size_mb"):
        assert repo.docs.lookup(name).text.startswith(
            f"docmap: weak match. Not in the docs: {name}."
        )
    assert repo.docs.lookup("1002").status == "ok"


def test_like_docs_with_other_facts_are_no_copies(repo):
    text = (
        "# Setup\n\n## Database\n\nThe database of this site listens on port {} behind its pool.\n"
    )
    files = {"prod/db.md": text.format(5432), "staging/db.md": text.format(6543)}
    repo.write(
        files | {"prod/db-cn.md": "# Setup\n\n## Database\n\nIts port is closed in that region.\n"}
    )
    assert len(repo.docs.lookup("database port").hits) == 3


def test_many_sections_of_one_name_can_all_be_had(repo):
    repo.write({f"s{n}.md": f"# Service\n\n## Rollback\n\nStop worker{n}.\n" for n in range(12)})
    assert repo.docs.lookup("rollback").text.endswith("7 more with --budget")
    assert len(repo.docs.lookup("rollback", budget=3000).hits) == 12


@pytest.mark.parametrize(
    ("source", "excerpt"),
    [
        ("Read [the kestrel](a.md) and <b>more</b>.", "Read the kestrel and more."),
        ("<tr><td>kestrel</td><td>10</td><td>25</td></tr>", "kestrel 10 25"),
        ("Restart<br>kestrel<br/>now.", "Restart kestrel now."),
        ('kestrel grid[0][1] c["db"]["pool"] <source> a<b and c>d', None),
        ("```yaml\nkestrel:\n  port: 80\n```", "kestrel:\n  port: 80"),
        ("[^1]: kestrel超时三十秒。", None),
        ('<Card title="Kestrel" />', None),
        ("{/* todo */} The kestrel hovers.", "The kestrel hovers."),
    ],
)
def test_excerpts_are_the_sources_own_words(repo, source, excerpt):
    repo.write({"a.mdx": f"# Birds\n\n{source}\n"})
    assert repo.docs.lookup("kestrel").hits[0].excerpt == (excerpt or source)


def test_a_paragraph_that_became_a_heading_stays_within_budget(repo):
    reply = repo.write({"a.md": "The wombat digs all night long.\n" * 200 + "---\n"}).docs.lookup(
        "wombat"
    )
    assert reply.hits[0].ref == "a.md:1"
    assert count_tokens(reply.text) <= 400


def test_a_miss_mentions_what_was_not_searched(repo):
    repo.write(OTHERS | {"old.md": b"\x89PNG\r\n\x1a\n\0 the ocelot\xff"})
    assert "Not searched: old.md" in repo.docs.lookup("ocelot").text
    assert "under that path or kind" in repo.docs.lookup("backups", kind="rule").text


def test_paths_may_be_path_objects(shared_clinic):
    docs, path = shared_clinic.docs, Path("docs/print.md")
    assert (
        docs.lookup("字体", path=path).hits[0].path == docs.read(path).path == docs.card(path).path
    )


@pytest.mark.parametrize("budget", range(100, 130, 3))
def test_the_best_hit_always_keeps_some_text(repo, budget):
    repo.write({"a.md": "# A\n\n" + "the kestrel hovers, 然后俯冲, " * 80})
    reply = repo.docs.lookup("kestrel", budget=budget)
    assert "kestrel" in reply.hits[0].excerpt
    assert count_tokens(reply.text) <= budget
