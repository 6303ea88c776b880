"""A model of a conversation under another compaction trigger.

The prompt grows as it really did. On reaching the trigger it falls to the floor, a summary and
the kept tail; that costs a summary call, a cold cache, and a few steps to get back on track.
"""

from itertools import accumulate
from statistics import median
from typing import NamedTuple

from docmap.cost.analysis.prices import Prices, Rates
from docmap.cost.logs.records import Conversation

_NEAR_PEAK = 0.75


class Settings(NamedTuple):
    trigger: float = 0  # the size of prompt, in tokens, at which the agent compacts
    kept: float = 0  # tokens of recent history that a compaction keeps
    summary: float = 2000  # tokens
    recovery_steps: int = 4


class Bill(NamedTuple):
    """What a conversation comes to."""

    tokens: float  # of input
    money: float
    compactions: int


class _ModelledStep(NamedTuple):
    growth: int
    warm: float  # the share of the earlier prompt that was still cached
    # Per token, at this step's own time and size:
    fresh_price: float
    cached_price: float
    output_price: float
    output: int

    def charge(self, prompt: float, cached: float, output: float) -> float:
        fresh = prompt - cached
        return cached * self.cached_price + fresh * self.fresh_price + output * self.output_price


class Replay:
    """A step that has no price counts as free."""

    def __init__(self, chat: Conversation, prices: Prices) -> None:
        steps = chat.steps
        self.prompts = prompts = [step.prompt for step in steps]
        self.compacted_at = [at for at in sorted(set(chat.compactions)) if 0 < at < len(steps)]
        # One made far below the peak was asked for, and would be under any trigger.
        near_peak = _NEAR_PEAK * max(prompts, default=0)
        self._automatic = [at for at in self.compacted_at if prompts[at - 1] >= near_peak]
        self._manual = set(self.compacted_at) - set(self._automatic)
        growths = [after - before for before, after in zip([0, *prompts], prompts, strict=False)]
        self._usual_growth = max(0, int(median(growths[1:] or [0])))
        self._steps = []
        for number, step in enumerate(steps):
            rates = prices.rates(step) or Rates(0, 0, 0, 0, 0)
            fresh_price = rates.fresh(step)
            repeated = min(prompts[number - 1], prompts[number]) if number else prompts[0]
            growth, warm = growths[number], min(1, step.cache_read / (repeated or 1))
            if number in chat.compactions and number:
                growth, warm = self._usual_growth, 1
            self._steps.append(
                _ModelledStep(
                    growth,
                    warm,
                    fresh_price,
                    rates.cache_read / 1e6,
                    rates.output / 1e6,
                    step.output,
                )
            )
        # What stays cached through a compaction: the system prompt and tools.
        self._cached_prefix = median(
            [steps[at].cache_read for at in self.compacted_at] or [prompts[0] / 2]
        )
        self._summaries = [call.output for call in chat.summary_calls]
        # The model is checked only against the calls that are both logged and priced.
        calls = chat.summary_calls if prices.total(chat.summary_calls).is_whole else []
        self._summaries_logged = bool(calls) or not self.compacted_at
        self.logged = Bill(
            sum(prompts) + sum(c.prompt for c in calls),
            prices.total(steps + calls).at_least,
            len(self.compacted_at),
        )

    @property
    def uncapped_peak(self) -> int:
        return max(accumulate(step.growth for step in self._steps))

    def real_settings(self, assumed: Settings) -> Settings:
        """The settings that the conversation ran under, as far as its compactions show them."""
        if not self.compacted_at:
            return assumed._replace(trigger=float("inf"))
        summary = median(self._summaries or [assumed.summary])
        reached = [self.prompts[at - 1] - self._usual_growth / 2 for at in self._automatic]
        trigger = median(reached or [float("inf")])
        kept = (
            median(self.prompts[at] for at in self.compacted_at)
            - self.prompts[0]
            - summary
            - self._usual_growth
        )
        return assumed._replace(
            trigger=trigger, kept=max(-self.prompts[0] / 2, kept), summary=summary
        )

    def check(self, assumed: Settings) -> Bill:
        """The model under the real settings, counting only the calls that this agent logs."""
        return self.run(self.real_settings(assumed), self._summaries_logged)

    def run(self, settings: Settings, with_summary_calls: bool = True) -> Bill:
        summary = settings.summary
        restart = self.prompts[0] + summary + settings.kept
        prompt = tokens = money = 0.0
        compactions = 0
        for number, step in enumerate(self._steps):
            cached = (prompt or step.growth) * step.warm
            if (prompt >= settings.trigger and prompt > restart) or number in self._manual:
                compactions += 1
                if with_summary_calls:
                    tokens += prompt
                    money += step.charge(prompt, cached, summary)
                prompt, cached = min(prompt, restart), self._cached_prefix
            prompt = max(prompt + step.growth, 1)
            cached = min(cached, prompt)
            tokens += prompt
            money += step.charge(prompt, cached, step.output)
        # The log already holds the recovery from its own compactions. Such steps are average ones.
        extra_steps = settings.recovery_steps * (compactions - len(self.compacted_at))
        scale = max(0.5, 1 + extra_steps / len(self._steps))
        return Bill(tokens * scale, money * scale, compactions - len(self._manual))
