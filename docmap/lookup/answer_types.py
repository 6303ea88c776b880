"""What kind of answer a question asks for, and whether a statement looks like one."""

import re
from typing import NamedTuple


class AnswerType(NamedTuple):
    question: str  # a pattern for the questions that ask for it
    statement: str  # and one for the statements that may give it


_RULE = r"\b(?:not|no|never|must|only|cannot)\b|不|禁止|必须|只|仅"
_TYPES = {
    "number": AnswerType(
        r"\bhow (?:many|much|long|big|large|often|far)\b|多少|多久|多长|多大|几[个次天秒条种]",
        r"(?<![a-z0-9_.#-])[0-9]+(?![.)] )",
    ),
    "reason": AnswerType(
        r"\bwhy\b|为什么|为啥|为何|干嘛|原因",
        r"because|so that|since|reason|avoid|otherwise|因为|原因|避免|否则|为了|理由|导致",
    ),
    "yes_or_no": AnswerType(
        r"\b(?:can|should|is it|do we|do i|does|allowed|ok)\b|吗|能不能|可不可以|要不要|是不是",
        _RULE,
    ),
}


def types_asked_for(question: str) -> set[str]:
    return {name for name, kind in _TYPES.items() if re.search(kind.question, question.lower())}


def type_signals(asked_for: set[str], statement: str) -> dict[str, float]:
    text = statement.lower()
    signals = {f"gives_{name}": 0.0 for name in _TYPES}
    for name in asked_for:
        signals[f"gives_{name}"] = bool(re.search(_TYPES[name].statement, text))
    return signals | {"states_rule": bool(re.search(_RULE, text))}
