"""The record that every log format is read into. It keeps no prompts or file contents."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Step(NamedTuple):
    """One model call. The three input counts do not overlap."""

    time: float  # seconds since the epoch
    model: str
    uncached: int
    cache_read: int
    cache_write: int
    output: int
    long_cache_write: int = 0  # the part of `cache_write` that is kept for an hour

    @property
    def prompt(self) -> int:
        return self.uncached + self.cache_read + self.cache_write


@dataclass(slots=True)
class Action:
    """A tool call that looked something up, searched, or read a file."""

    kind: str  # "lookup", "search" or "read"
    subject: str  # the query, or the path
    terms: str = ""
    whole: bool = False  # a read of a whole file
    step: int = 0  # how many steps came before its result
    turn: int = 0
    tokens: int = 0  # of its result
    docs: tuple[str, ...] = ()  # the docs that a lookup's or a search's result names


@dataclass(slots=True)
class Conversation:
    agent: str  # a key of the hosts' table
    file: str
    id: str = ""
    folder: str = ""
    is_subagent: bool = False
    steps: list[Step] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    # Each of these is keyed by the number of steps before it.
    compactions: dict[int, Step | None] = field(default_factory=dict)  # with its call, if logged
    prunings: set[int] = field(default_factory=set)
    failed_calls: list[Step] = field(default_factory=list)
    floor_parts: Counter[str] = field(default_factory=Counter)  # in estimated tokens
    context_window: int | None = None
    turn: int = 0
    # For finding history that was copied from another log:
    call_ids: list[str] = field(default_factory=list)  # one for each step
    forked_from: str = ""
    uncertain: bool = False

    def act(self, actions: list[Action]) -> list[Action]:
        for action in actions:
            action.step, action.turn = len(self.steps), self.turn
        self.actions += actions
        return actions

    def drop_first(self, count: int) -> None:
        """Forget the steps that were copied from elsewhere, and what went with them."""
        self.steps, self.call_ids = self.steps[count:], self.call_ids[count:]
        self.actions = [action for action in self.actions if action.step > count]
        for action in self.actions:
            action.step -= count
        self.compactions = {
            at - count: call for at, call in self.compactions.items() if at >= count
        }
        self.prunings = {at - count for at in self.prunings if at > count}
