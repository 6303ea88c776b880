"""Which compaction trigger would have cost least, for each agent."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from docmap.cost.analysis.prices import Prices
from docmap.cost.analysis.replay import Bill, Replay, Settings
from docmap.cost.logs.records import Conversation
from docmap.hosts.host import Compaction
from docmap.hosts.table import hosts_named

_TRIGGERS = [1000 * size for size in (40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 700)]
_TAILS = (10_000, 20_000, 40_000)
# The shortest tail always costs least, but a model of money cannot see what it loses.
_ADVISED_TAIL = 20_000
# A trigger must be this many times the size at which a compaction restarts, or it never rests.
_HEADROOM = 1.4
_USUAL_WINDOW = 1_000_000
_NEAR_BEST = 1.03
_WORTHWHILE = 0.03
_ENOUGH_CONVERSATIONS = 3
_ENOUGH_STEPS = 100
_REAL_WORK = 10  # steps, for a conversation to count
_WINDOW_SHARE = 0.8
_USUAL_CEILING = 160_000
_WORST_ERROR = 0.15


class Alternative(NamedTuple):
    trigger: int
    kept: int
    tokens: int
    money: float
    saving: float  # as a share of the money under the real settings
    compactions: int
    conversations_reaching: int


class ModelError(NamedTuple):
    """The model under the real settings, against the logs."""

    conversations: int  # those that compacted; the others it merely repeats
    tokens: float
    money: float


class Tuning(NamedTuple):
    agent: str
    conversations: int
    steps: int
    money: float | None  # modelled under the real settings
    model_error: ModelError | None
    options: list[Alternative]
    verdict: str
    recommended: tuple[int, int] | None = None
    snippet: str = ""
    is_lower_bound: bool = False  # some calls have no price, and the money leaves them out


def tune(chats: Sequence[Conversation], prices: Prices, assumed: Settings) -> list[Tuning]:
    agents = sorted({chat.agent for chat in chats if chat.steps})
    return [
        _tune([c for c in chats if c.agent == agent and c.steps], prices, assumed)
        for agent in agents
    ]


def _tune(chats: list[Conversation], prices: Prices, assumed: Settings) -> Tuning:
    agent = chats[0].agent
    [host] = hosts_named([agent])
    priced = [chat for chat in chats if prices.total(chat.steps).at_least]
    if not priced:
        verdict = "The price is unknown. Set `prices:` in docmap.yaml."
        return Tuning(
            agent, len(chats), sum(len(chat.steps) for chat in chats), None, None, [], verdict
        )
    replays = [Replay(chat, prices) for chat in priced]
    now = sum(replay.run(replay.real_settings(assumed)).money for replay in replays)
    # A trigger must fit the model's window; where that is not logged, what was seen to fit.
    window = max(chat.context_window or 0 for chat in priced)
    seen = max(max(replay.prompts) for replay in replays)
    options = _options(
        host.compaction, replays, assumed, now, _WINDOW_SHARE * window or max(seen, _USUAL_CEILING)
    )
    steps = sum(len(chat.steps) for chat in priced)
    tuning = Tuning(agent, len(priced), steps, now, _model_error(replays, assumed), options, "")
    calls = (call for chat in chats for call in chat.steps + chat.summary_calls)
    tuning = tuning._replace(is_lower_bound=not prices.total(calls).is_whole)
    advised = options
    if host.compaction.can_set_tail:
        advised = [option for option in options if option.kept == _ADVISED_TAIL]
    best = min(advised, key=lambda option: option.money, default=None)
    unreached = "No conversation would reach a ceiling, so one would save nothing."
    if (
        sum(len(chat.steps) >= _REAL_WORK for chat in priced) < _ENOUGH_CONVERSATIONS
        or steps < _ENOUGH_STEPS
    ):
        verdict = (
            f"Too little data: it takes {_ENOUGH_CONVERSATIONS} conversations and {_ENOUGH_STEPS}"
            " steps."
        )
        return tuning._replace(verdict=verdict if best else f"{verdict} {unreached}")
    if best is None:
        return tuning._replace(verdict=unreached)
    if tuning.model_error and abs(tuning.model_error.money) > _WORST_ERROR:
        return tuning._replace(verdict="The model fits these logs too poorly to advise on them.")
    if best.saving < _WORTHWHILE:
        return tuning._replace(
            verdict=f"Keep your settings: no other trigger saves {_WORTHWHILE:.0%}."
        )
    near = [option for option in advised if option.money <= best.money * _NEAR_BEST]
    low, high = near[0].trigger, near[-1].trigger
    sizes = f"{low:,} to {high:,}" if high > low else f"{low:,}"
    return tuning._replace(
        verdict=f"Compact at {sizes} tokens: up to {best.saving:.0%} less money.",
        recommended=(low, high),
        snippet=_snippet(host.compaction, near[-1], window),  # the highest loses least detail
    )


def _options(
    compaction: Compaction, replays: list[Replay], assumed: Settings, now: float, highest: float
) -> list[Alternative]:
    seen = [replay.real_settings(assumed).kept for replay in replays if replay.compacted_at]
    tails: Sequence[float] = _TAILS
    if not compaction.can_set_tail:
        tails = [round(max(0, median(seen)), -3) if seen else _TAILS[0]]
    floor = median(replay.prompts[0] for replay in replays)
    peak = max(replay.uncapped_peak for replay in replays)
    compacts = any(replay.compacted_at for replay in replays)
    # The first trigger that nothing reaches is a real choice only for those who compact today.
    top = min(
        highest, next((size for size in _TRIGGERS if size > peak), peak) if compacts else peak
    )
    options = []
    for kept in tails:
        lowest = max(_HEADROOM * (floor + assumed.summary + kept), compaction.lowest_trigger)
        for trigger in (trigger for trigger in _TRIGGERS if lowest <= trigger <= top):
            bills = [replay.run(assumed._replace(trigger=trigger, kept=kept)) for replay in replays]
            total = _sum(bills)
            reaching = sum(bill.compactions > 0 for bill in bills)
            options.append(
                Alternative(
                    trigger=trigger,
                    kept=int(kept),
                    tokens=round(total.tokens),
                    money=total.money,
                    saving=1 - total.money / now if now else 0,
                    compactions=total.compactions,
                    conversations_reaching=reaching,
                )
            )
    return options


def _model_error(replays: list[Replay], assumed: Settings) -> ModelError | None:
    if not (compacted := [replay for replay in replays if replay.compacted_at]):
        return None
    modelled, logged = (
        _sum([replay.check(assumed) for replay in compacted]),
        _sum([replay.logged for replay in compacted]),
    )
    return ModelError(
        len(compacted),
        modelled.tokens / (logged.tokens or 1) - 1,
        modelled.money / logged.money - 1,
    )


def _sum(bills: list[Bill]) -> Bill:
    return Bill(
        sum(bill.tokens for bill in bills),
        sum(bill.money for bill in bills),
        sum(bill.compactions for bill in bills),
    )


def _snippet(compaction: Compaction, option: Alternative, window: int) -> str:
    ratio = round(option.trigger / (window or _USUAL_WINDOW), 3)
    return compaction.setting.format(trigger=option.trigger, kept=option.kept, ratio=ratio)
