"""What kind of answer a question asks for, and whether a statement looks like one.

These are lists of words and not patterns, which would take a lookup longer to compile than to use.
"""

import re
from typing import NamedTuple

from docmap.index.terms import analyse
from docmap.scan.document import Statement


class AnswerType(NamedTuple):
    """Words are as in analysed text: English ones are stemmed, and have a space on each side."""

    asked_by: list[str]
    given_by: list[str]


def _words(listed: str) -> list[str]:
    return [f" {word} " if word.isascii() else word for word in listed.split(", ")]


_RULE = _words("not, no, never, must, onli, cannot, 不, 禁止, 必须, 只, 仅")
_TYPES = {
    "number": AnswerType(
        _words("how mani, how much, how long, how big, how larg, how often, how far")
        + _words("多少, 多久, 多长, 多大, 几个, 几次, 几天, 几秒, 几条, 几种"),
        [],  # any number gives it
    ),
    "reason": AnswerType(
        _words("whi, 为什么, 为啥, 为何, 干嘛, 原因"),
        _words(
            "becaus, so that, sinc, reason, avoid, otherwis, 因为, 原因, 避免, 否则, 为了, 导致"
        ),
    ),
    "yes_or_no": AnswerType(
        _words(
            "can, should, is it, do we, do i, doe, allow, ok, 吗, 能不能, 可不可以, 要不要, 是不是"
        ),
        _RULE,
    ),
}
_NUMBER = r"(?<![A-Za-z0-9_.#-])[0-9]+(?![.)] )"  # and not a name's, a version's or a list item's


def types_asked_for(question: str) -> set[str]:
    text = analyse(question)
    return {name for name, kind in _TYPES.items() if any(map(text.__contains__, kind.asked_by))}


def type_signals(asked_for: set[str], statement: Statement) -> dict[str, float]:
    holds = statement.terms.__contains__
    signals: dict[str, float] = {"states_rule": any(map(holds, _RULE))}
    for name, kind in _TYPES.items():
        signals[f"gives_{name}"] = name in asked_for and any(map(holds, kind.given_by))
    if "number" in asked_for:
        signals["gives_number"] = re.search(_NUMBER, statement.text) is not None
    return signals
