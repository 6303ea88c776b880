"""The record that every log format is read into. It keeps no prompts or file contents."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import accumulate, compress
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
    tier: str = ""  # such as "fast" or "priority"; empty for the standard one
    inner_calls: tuple[Step, ...] = ()  # billed apart though made within it, as an advisor's are

    @property
    def token_counts(self) -> tuple[int, int, int, int]:
        return self.uncached, self.cache_read, self.cache_write, self.output

    @property
    def prompt(self) -> int:
        return self.uncached + self.cache_read + self.cache_write


@dataclass(slots=True)
class Action:
    """A tool call that looked something up, searched, or read a file; or what a hook said."""

    # "lookup", "search" or "read"; "open" for docmap's own read or card; "pointer" or "refusal"
    kind: str
    subject: str  # the query, or the path
    terms: str = ""
    whole: bool = False  # a read of a whole file
    share: float = 1  # of the result that is its own; 0 where other output is mixed in
    step: int = 0  # how many steps came before its result
    turn: int = 0
    tokens: int = 0  # of its result; for a search, of the part that is from docs
    docs: tuple[str, ...] = ()  # the docs that its result names, unless it is a read


@dataclass(slots=True)
class Conversation:
    agent: str  # a key of the hosts' table
    file: str
    id: str = ""
    folder: str = ""
    is_subagent: bool = False
    steps: list[Step] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    compactions: list[int] = field(default_factory=list)  # the number of steps before each
    prunings: set[int] = field(default_factory=set)  # the number of steps before each
    summary_calls: list[Step] = field(default_factory=list)  # of compactions, where they are logged
    failed_calls: list[Step] = field(default_factory=list)
    floor_parts: Counter[str] = field(default_factory=Counter)  # in estimated tokens
    context_window: int | None = None
    turn: int = 0
    # For finding history that was copied from another log:
    call_ids: list[str] = field(default_factory=list)  # one for each step
    forked_from: str = ""
    maybe_copied: int = 0  # how many of a fork's first steps are in a form that forks copy
    uncertain: bool = False  # it is a fork whose parent's log is missing

    @property
    def inner_calls(self) -> list[Step]:
        return [call for step in self.steps for call in step.inner_calls]

    def act(self, actions: list[Action]) -> list[Action]:
        for action in actions:
            action.step, action.turn = len(self.steps), self.turn
        self.actions += actions
        return actions

    def forget(self, copied: Collection[int]) -> None:
        """Drop the steps (from 0) that were copied from elsewhere, and what followed each."""
        kept = [number not in copied for number in range(len(self.steps))]
        renumbered = [0, *accumulate(kept)]
        self.steps = list(compress(self.steps, kept))
        self.actions = [action for action in self.actions if action.step - 1 not in copied]
        for action in self.actions:
            action.step = renumbered[min(action.step, len(kept))]
        self.compactions = [renumbered[at] for at in self.compactions if at - 1 not in copied]
        self.prunings = {renumbered[at] for at in self.prunings if at - 1 not in copied}


class LogFile(NamedTuple):
    conversations: list[Conversation]
    torn: int  # lines that are not whole records
    unknown: int  # records of a type or shape that we don't know
