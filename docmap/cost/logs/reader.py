"""What a reader of one log format provides."""

from abc import ABC, abstractmethod
from datetime import datetime
from typing import Any, ClassVar

from docmap.cost.logs.records import Action, Conversation

Record = dict[str, Any]
# What reading a record of the wrong shape raises.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class Reader(ABC):
    agent: ClassVar[str]  # its key in the agents' table

    def __init__(self, file: str) -> None:
        self.conversation = Conversation(self.agent, file)
        self.awaiting: dict[str, list[Action]] = {}  # by call id, until the result comes

    @staticmethod
    @abstractmethod
    def folder_of(record: Record) -> str | None:
        """The working folder (maybe empty) if this record shows the log to be in this format."""

    @abstractmethod
    def take(self, record: Record) -> bool:
        """Returns False for a record of an unknown type, or one that opens another log.

        A malformed one may raise.
        """

    def finish(self) -> list[Conversation]:
        return [self.conversation]


def seconds(timestamp: str | None) -> float:
    return datetime.fromisoformat(timestamp).timestamp() if timestamp else 0


def tier_of(*settings: object) -> str:
    """The first of a call's speed and service tier that is not the standard one."""
    standard = (None, "", "standard", "default", "auto")
    return next((str(setting) for setting in settings if setting not in standard), "")
