"""What `docmap cost` works out. The worked values come from a published field report and survey."""

import json
import re
from datetime import UTC, datetime

import genai_prices
import pytest
from agent_logs import (
    claude_reply,
    claude_tool,
    codex_call,
    codex_opening,
    codex_record,
    dsh_event,
    dsh_header,
    dsh_prompts,
    dsh_step,
    dsh_tool,
    jsonl,
)
from conftest import SAMPLES
from pytest import approx

from docmap.tokens import count_tokens

ANTHROPIC = [
    "--input-price",
    3,
    "--read-price",
    0.3,
    "--write-price",
    3.75,
    "--long-write-price",
    6,
]


def cost(repo, records, *arguments):
    repo.write({"a.jsonl": jsonl(records)})
    return json.loads(repo.run("cost", *arguments, "a.jsonl", "--json").stdout)


def cache(repo, *arguments):
    return json.loads(repo.run("cost", "cache", *arguments, "--json").stdout)


@pytest.mark.parametrize(
    ("first", "last", "ratio"), [(55_459, 177_021, 3.19), (71_613, 80_135, 1.12)]
)
def test_the_figures_of_a_conversation(repo, first, last, ratio):
    [one] = cost(repo, dsh_prompts([first, first, 75_000, last]))["conversations"]
    assert (one["steps"], one["floor"], one["peak"]) == (4, first, last)
    assert one["tail_ratio"] == approx(ratio, abs=0.005)
    assert one["steps"] * one["floor"] * one["amplification"] == approx(2 * first + 75_000 + last)
    assert one["cache_hit_rate"] == approx((2 * first + 75_000) / (2 * first + 75_000 + last))


def test_the_replay_cost_of_a_read(repo):
    text = "word " * round(18_300 / count_tokens("word " * 1000) * 1000)
    steps = [dsh_step(100)] * 200
    [read] = cost(
        repo,
        [dsh_header(), *steps[:10], *dsh_tool("read", text, file_path="/w/docs/a.md"), *steps[10:]],
    )["dearest_reads"]
    assert (read["path"], read["carried"], read["estimated_map_tokens"]) == (
        "docs/a.md",
        190,
        190_000,
    )
    assert read["replay_tokens"] == approx(3.5e6, rel=0.02)


@pytest.mark.parametrize(
    ("cached", "uncached", "yuan"), [(62_000_000, 1_260_000, 2.50), (22_600_000, 470_000, 0.92)]
)
def test_a_bill_at_the_users_own_prices(repo, cached, uncached, yuan):
    repo.write(
        {
            "docmap.yaml": (
                "currency: CNY\nprices:\n  deepseek-*: {input: 1, cache_read: 0.02, output: 2}\n"
            )
        }
    )
    report = cost(repo, [dsh_header(), dsh_step(uncached, cached)])
    assert (report["currency"], report["totals"]["money"]) == ("CNY", approx(yuan, abs=0.005))
    assert report["main"]["cache_hit_rate"] == approx(0.98, abs=0.005)


@pytest.mark.parametrize("model", ["deepseek-flash", "claude-sonnet-4-5", "gpt-5.5"])
@pytest.mark.parametrize(("hour", "cached"), [(12, 1000), (26, 1000), (12, 400_000)])
def test_prices_follow_the_hour_and_the_prompts_size(repo, model, hour, cached):
    usage = genai_prices.Usage(
        input_tokens=500 + cached, cache_read_tokens=cached, output_tokens=70
    )
    moment = datetime(2026, 12, 1 + hour // 24, hour % 24, tzinfo=UTC)
    expected = genai_prices.calc_price(usage, model, genai_request_timestamp=moment).total_price
    report = cost(
        repo, [dsh_header(), dsh_step(500, cached, 70, at=(hour - 12) * 3600, model=model)]
    )
    assert report["totals"]["money"] == approx(float(expected))


def test_an_unknown_price_is_never_zero(repo):
    report = cost(repo, [dsh_header(), dsh_step(9), dsh_step(9, model="homegrown")])
    assert (report["totals"]["money"], report["unknown_prices"]) == (None, ["homegrown"])
    assert report["totals"]["money_at_least"] == approx(9 * 0.15 / 1e6)
    assert "≥ 0.000001" in repo.run("cost", "a.jsonl").stdout


def test_an_unpriced_model_hides_nothing_else_from_tune(repo):
    records = dsh_prompts([50_000, 90_000, 30_000, 40_000])
    records[3]["data"]["model"] = "homegrown"  # the summary call
    [tuning] = cost(repo, [*records, dsh_step(9, model="homegrown")], "tune")["agents"]
    assert tuning["is_lower_bound"] and tuning["money"] > 0
    assert "at least" in repo.run("cost", "tune", "a.jsonl").stdout
    repo.run("cost", "a.jsonl", "--html", "a.html")


def with_usage(call, model, **usage):
    reply = claude_reply(call, model=model)
    reply["message"]["usage"] = {"input_tokens": 0, "output_tokens": 0, **usage}
    return reply


def test_an_advisor_is_billed_once_at_its_own_price(repo):
    repo.write({"docmap.yaml": "prices: {big: {input: 5, output: 25}, '*': {input: 1, output: 1}}"})
    own = {"type": "message", "input_tokens": 1000, "output_tokens": 0}
    advice = {"type": "advisor_message", "model": "big", "input_tokens": 10**5, "output_tokens": 40}
    reply = with_usage("m1", "small", input_tokens=1000, iterations=[own, advice])
    report = cost(repo, [reply, reply, reply | {"sessionId": "resumed"}])
    assert (report["totals"]["money"], report["inner_calls"]["money"]) == approx((0.001, 0.501))
    assert report["main"]["money"] == approx(0.502)


def test_a_replys_last_line_has_its_usage(repo):
    first = with_usage("m1", "claude-opus-5", cache_read_input_tokens=800, output_tokens=1)
    last = with_usage("m1", "claude-sonnet-4-6", cache_creation_input_tokens=800, output_tokens=30)
    empty = with_usage("m1", "claude-sonnet-4-6")
    totals = cost(repo, [first, last, empty])["totals"]
    assert (totals["cache_read"], totals["cache_write"], totals["output"]) == (0, 800, 30)
    assert totals["money"] == approx((800 * 3.75 + 30 * 15) / 1e6)


@pytest.mark.parametrize(
    ("model", "provider"),
    [("us.anthropic.claude-sonnet-4-6", "aws"), ("anthropic/claude-sonnet-4.5", "openrouter")],
)
def test_resellers_model_ids_are_priced(repo, model, provider):
    usage = genai_prices.Usage(input_tokens=1000)
    expected = genai_prices.calc_price(usage, model, provider_id=provider).total_price
    report = cost(repo, [with_usage("m1", model, input_tokens=1000)])
    assert report["totals"]["money"] == approx(float(expected))
    routed = f"{'bedrock' if provider == 'aws' else provider}/{model}"
    assert cost(repo, [with_usage("m1", routed, input_tokens=1000)])["totals"] == report["totals"]


def test_fast_and_priority_calls_cost_more(repo):
    def claude(**usage):
        return cost(repo, [with_usage("m1", "claude-opus-5", input_tokens=1000, **usage)])["totals"]

    def codex(tier):
        settings = {"service_tier": tier}
        event = codex_record("event_msg", type="thread_settings_applied", thread_settings=settings)
        return cost(repo, [*codex_opening(), event, codex_call("r1", 1000)])["totals"]

    assert claude(speed="fast")["money"] > 1.5 * claude(speed="standard")["money"]
    assert codex("priority")["money"] > 1.5 * codex("default")["money"]
    repo.write({"docmap.yaml": "currency: CNY\nprices: {claude-*: {input: 30, output: 9}}"})
    unlisted = claude(speed="fast")
    assert (unlisted["money"], unlisted["money_at_least"]) == (None, approx(0.03))
    repo.write({"docmap.yaml": "prices: {'claude-*:fast': {input: 70, output: 9}}"})
    assert claude(speed="fast")["money"] == approx(0.07)


def test_cache_breaks_by_cause(repo):
    records = [
        dsh_header(),
        dsh_step(80_000),
        dsh_step(51, 80_000),
        dsh_event("compaction/prune"),
        dsh_step(71_000),
    ]
    records += [
        dsh_step(72_000, at=900),
        dsh_event("compaction/summary"),
        dsh_step(42_000, 6000, at=910),
    ]
    breaks = cost(repo, records)["conversations"][0]["cache_breaks"]
    assert [(one["cause"], one["tokens"]) for one in breaks] == [
        ("pruning", 71_000),
        ("expiry", 71_000),
        ("compaction", 42_000),
    ]
    # Pruning 9,051 tokens four steps before a compaction cost far more than it saved.
    assert breaks[0]["money"] == approx(71_000 * (0.15 - 0.003) / 1e6)
    assert breaks[0]["money"] > 9051 * 4 * 0.003 / 1e6


def test_split_compares_steps_and_peaks(repo):
    repo.write({"b.jsonl": jsonl(dsh_prompts([10, 30], "later", at=86400 * 9))})
    split = cost(repo, dsh_prompts([100, 200, 300]), "--split", "2026-12-05", "b.jsonl")["split"]
    assert [(split[side]["mean"], split[side]["peak"]) for side in ("before", "after")] == [
        (200, 300),
        (20, 30),
    ]


@pytest.mark.parametrize(("write_price", "effective"), [(3, 0.57), (3.75, 0.645)])
def test_the_effective_input_price(repo, write_price, effective):
    [model] = cache(repo, *ANTHROPIC[:4], "--write-price", write_price, "--hit-rate", 0.9)["models"]
    assert model["effective_input_price"] == approx(effective)


def test_the_hit_rate_at_which_caching_beats_compression(repo):
    expected = {"2": 0.652, "3": 0.797, "4": 0.870, "6": 0.942, "8": 0.978, "10": 1}
    assert cache(repo, *ANTHROPIC)["models"][0]["break_even_hit_rates"] == approx(
        expected, abs=0.0005
    )


@pytest.mark.parametrize(("tokens", "ratio"), [(12_191, 3), (6000, 1), (100, 1)])
def test_the_safe_compression_ratio(repo, tokens, ratio):
    assert (
        cache(repo, *ANTHROPIC, "--tier", 3500, "--prefix-tokens", tokens)["safe_compression_ratio"]
        == ratio
    )


@pytest.mark.parametrize(
    ("gaps", "short", "cheaper"),
    [((120, 960, 180, 840), 3.95, "1h"), ((15, 20, 20, 30), 1.65, "5m")],
)
def test_the_cost_of_a_ttl(repo, gaps, short, cheaper):
    ttl = cache(repo, *ANTHROPIC, *(f"--gap={gap}" for gap in gaps))["models"][0]["ttl"]["main"]
    assert (ttl["cost_5m"], ttl["cost_1h"], ttl["cheaper"]) == (
        approx(short),
        approx(2.40),
        cheaper,
    )


def test_main_threads_and_subagents_can_need_different_ttls(repo):
    main = [claude_reply(f"m{n}", at=900 * n) for n in range(5)]
    side = [claude_reply(f"a{n}", at=20 * n, isSidechain=True) for n in range(5)]
    ttl = cost(repo, main + side, "cache")["models"][0]["ttl"]
    assert (ttl["main"]["cheaper"], ttl["subagents"]["cheaper"]) == ("1h", "5m")


def sawtooth(steps, trigger):
    prompts = [12_700]
    while len(prompts) < steps:
        prompts.append(
            40_000 + len(prompts) * 7919 % 16_000
            if prompts[-1] >= trigger
            else prompts[-1] + 400 + len(prompts) * 7919 % 1500
        )
    return prompts


def tune(repo, conversations):
    repo.write(
        {
            f"logs/{n}.jsonl": jsonl(dsh_prompts(prompts, f"s{n}"))
            for n, prompts in enumerate(conversations)
        }
    )
    return json.loads(repo.run("cost", "tune", "logs", "--json").stdout)["agents"][0]


def test_tune_recommends_a_ceiling_that_is_neither_too_high_nor_too_low(repo):
    tuning = tune(repo, [sawtooth(steps, 10**9) for steps in (305, 374, 537)])
    money = {
        option["trigger"]: option["money"]
        for option in tuning["options"]
        if option["kept"] == 20_000
    }
    low, high = tuning["recommended"]
    assert money[min(money)] > money[low] < money[max(money)]
    assert f"thresholdRatio: {high / 1e6:g}, retainTokens: 20000" in tuning["snippet"]
    assert tuning["model_error"] is None
    assert "cannot judge answer quality" in repo.run("cost", "tune", "logs").stdout


def test_the_model_reproduces_conversations_that_compacted(repo):
    error = tune(repo, [sawtooth(steps, 104_857) for steps in (305, 374, 537)])["model_error"]
    assert error["conversations"] == 3
    assert 0 < abs(error["tokens"]) < 0.05
    assert abs(error["money"]) < 0.05


@pytest.mark.parametrize(
    ("conversations", "verdict"),
    [
        ([sawtooth(400, 10**9)], "Too little data"),
        ([[20_000] * 50] * 3, "No conversation would reach"),
    ],
)
def test_tune_says_when_it_has_nothing_to_recommend(repo, conversations, verdict):
    tuning = tune(repo, conversations)
    assert tuning["verdict"].startswith(verdict)
    assert (tuning["recommended"], tuning["snippet"]) == (None, "")


@pytest.mark.parametrize(
    ("command", "followed_by"),
    [
        ("cd src && rg -n 'a|b' .", "search"),
        ("git grep retry 2>/dev/null", "search"),
        ("cat 'docs/a b.md'", "read docs/a b.md"),
        ("sed -n 1,9p docs/a.md", None),
        ("cat docs/a.md | head", None),
        ("pytest | grep FAIL", None),
        ("for f in a b; do timeout 5 git -C . grep x; done", "search"),
        ("find . -exec grep x {} +", "search"),
        ("cat docs/*.md | grep x", "search"),
        ("type python # cat a.md", None),
        ("cat > docs/a.md <<EOF\ngrep x\nEOF", None),
        ("docmap read docs/a.md", None),
    ],
)
def test_what_counts_as_a_miss(repo, command, followed_by):
    lookup = claude_tool(
        "c1", "Bash", command='uv run docmap -C . lookup "no; 404" --terms=retry --budget 300 2>&1'
    )
    [found] = cost(repo, lookup + claude_tool("c2", "Bash", "text", command=command), "misses")[
        "queries"
    ]
    assert (found["query"], found["terms"], found["followed_by"]) == (
        "no; 404",
        "retry",
        followed_by,
    )


def test_misses_in_a_codex_script(repo):
    def item(**fields):
        return codex_record("event_msg", type="item_completed", item={"id": "exec-1", **fields})

    lookup = item(type="McpToolCall", server="docmap", tool="lookup", arguments={"query": "retry"})
    search = item(type="CommandExecution", command=["bash", "-lc", "grep -n retry docs/a.md"])
    report = cost(
        repo, [*codex_opening(), codex_call("r1", 9), lookup, codex_call("r2", 9), search], "misses"
    )
    assert (report["rate"], report["proposed_aliases"]) == (1, {"docs/a.md": ["retry"]})


def test_misses_become_a_gate_a_query_set_and_proposals(repo):
    doc = "# Retries\n\nno: yes, backoff\n"
    records = [
        dsh_header(),
        dsh_step(1),
        *dsh_tool("mcp__docmap__lookup", query='no: "yes"\n- x'),
        dsh_step(1),
    ]
    records += [
        *dsh_tool("read", doc, file_path="/w/docs/a.md"),
        dsh_step(1),
        *dsh_tool("mcp__docmap__lookup", query="backoff"),
    ]
    records += [dsh_event("turn/start"), dsh_step(1), *dsh_tool("grep", pattern="other work")]
    report = cost(
        repo.write({"docs/a.md": doc}),
        records,
        "misses",
        "--write-set",
        "gates/real.yaml",
        "--max-rate",
        0.5,
    )
    assert (report["rate"], report["proposed_aliases"]) == (0.5, {"docs/a.md": ['no: "yes" - x']})
    assert repo.text("docs/a.md") == doc
    [result] = json.loads(repo.run("gate", "--json").stdout)["sets"]
    assert [query["query"] for query in result["queries"]] == ['no: "yes" - x', "backoff"]
    repo.run("cost", "misses", "a.jsonl", "--max-rate", 0.4, status=1)
    assert "exists" in repo.error("cost", "misses", "a.jsonl", "--write-set", "gates/real.yaml")


def test_the_page_is_self_contained_and_leaks_nothing(repo):
    path = "</script><img src=x>.md"
    repo.write(
        {
            "a.jsonl": jsonl(
                [
                    dsh_header("<b>"),
                    dsh_step(9),
                    *dsh_tool("read", "SECRET " * 99_999, file_path=path),
                    dsh_step(9),
                ]
            )
        }
    )
    repo.run("cost", SAMPLES / "logs", "--html", "samples.html")
    assert repo.text("samples.html").count("<svg") == 4
    repo.run("cost", "a.jsonl", "--html", "cost.html")
    page = repo.text("cost.html")
    assert "&lt;img src=x&gt;" in page
    assert not re.search(r"SECRET|<script|<img|<b>|<link|(src|href)=\"http", page)


def test_a_read_is_not_charged_for_other_output(repo):
    records = claude_tool("c1", "Bash", "word " * 999, command="cat a.md && pytest")
    records += claude_tool("c2", "Bash", "word " * 99, command="cd docs && cat b.md # check it")
    assert [
        read["path"] for read in cost(repo, [*records, claude_reply("m")])["dearest_reads"]
    ] == ["b.md"]


def test_a_manual_compaction_is_not_taken_for_the_trigger(repo):
    tuning = tune(repo, [[*range(12_000, 60_000, 2000), *range(30_000, 330_000, 2000)]] * 3)
    assert abs(tuning["model_error"]["money"]) < 0.05
    assert tuning["recommended"]


def test_tune_can_advise_a_higher_trigger(repo):
    tuning = tune(repo, [[12_000] + [40_000, 42_000, 44_000, 46_000, 48_000] * 30] * 3)
    assert tuning["recommended"][0] > 48_000
