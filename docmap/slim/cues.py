"""The words by which a rule is told from reference text, in English and Chinese."""

import re
from enum import Enum
from typing import NamedTuple

from docmap.scan.sentences import sentences

_LONGEST_RULE = 300  # characters
_CLAUSE = r"(?:^|[.;:,!—–|]\s*|\s-\s|\b(?:and|but|so|please)\s)[\W\d_]*"
_ORDER = re.compile(
    rf"(?i:{_CLAUSE}(?:never|always|do not|don[’']t|must|avoid|make sure)\b(?!\s+\w+[^su]s\b)"
    r"|\byou (?:must|should|may not|never|always)|\b(?:is|are) (?:forbidden|prohibited))"
    r"|(?i:\bunder no circumstances|\byou (?:cannot|can[’']t|are not (?:allowed|permitted)))"
    r"|^[\W\d_]*No \w[^.]{0,80}\.?$|(?:^|[，。；：\s])别[^的人名处]|NON-NEGOTIABLE"
    r"|\b(?:MUST|NEVER|ALWAYS|DO NOT|IMPORTANT|CRITICAL|MANDATORY|FORBIDDEN)\b"
    r"|必须|禁止|严禁|不得|不要|不准|不许|务必|切勿|请勿|一律|绝不|禁用|不允许"
)
_BEFORE_COMMIT = re.compile(
    r"(?i)\b(?:before|prior to)\s+(?:\w+\s+){0,3}?(?:commit(?:s|ting)?\b(?! )|committing|push"
    r"|merging|submitting|PRs?\b|pull requests?|finishing|a commit|(?:every|each|you) commit)"
    r"|(?:提交|推送|合并|收工|提 ?PR)(?:代码)?之?前"
)
_MODAL = re.compile(
    r"(?i)\b(?:must|never|shall|should(?: not|n[’']t)|do not|don[’']t|may not|not allowed"
    r"|forbidden|prohibited|not permitted|cannot)\b|不能|不可|应当|只能|只允许"
)
_OPENS_ORDERS = re.compile(
    r"(?i)(?:\b(?:must|never|always|shall|should|(?:needs?|ha(?:ve|s)|required) to)(?: not)?"
    r"|\bdo not|必须|禁止|不得|不要|需要|应当)[*_]*[:：]\W*$"
)
_ADVICE = re.compile(
    r"(?i)^[\W\d_]*(?:use|prefer|keep|run|add|write|put|follow|update|check|ensure|treat|name|ask"
    r"|reject|make|create|document|declare|define|call|pass|set|move|split|extract|choose|match"
    r"|read|only|no|be|try|stay|leave|place|return|include|import|test|verify)\s"
    r"|\bshould\b|优先|尽量|应该|统一|建议|请"
)
_RULES_TITLE = re.compile(
    r"(?i)\b(?:rules?|conventions?|guidelines?|constraints?|style|standards?|polic(?:y|ies)"
    r"|principles?|mandatory|important|critical|do'?s|don'?ts|never|always|must|guardrails"
    r"|reminders|checklist|etiquette|boundaries|practices|personality|before|pull requests"
    r"|discipline|non-negotiables?|definition of done|red lines|priorities|precedence)\b"
    r"|规范|规则|约定|准则|约束|禁止|必须|必读|红线|铁律|原则|注意事项|风格|纪律|提交前"
)
_COMMANDS_TITLE = re.compile(r"(?i)\b(?:commands?|workflows?|testing|checks?)\b|命令|测试|工作流")
HISTORY = "a history"
_REFERENCE_TITLES = {
    HISTORY: r"^\W*v?[0-9]+\.[0-9]+\.[0-9]|^\W*v[0-9]+\.[0-9]"
    r"|histor|changelog|release notes|roadmap|milestones?|变更|历史|日志|路线|进度",
    "a manual": r"\b(?:docs|manual|tutorial|quickstart|faq|troubleshooting)\b|手册|教程|常见问题",
    "an API listing": r"\b(?:apis?|endpoints?|parameters|reference|routes)\b|接口|参数",
    "an architecture tour": r"architecture|overview|components|data (?:flow|model)|架构|概览|设计",
    "a directory tree": r"(?:layout|structure|tree|map|index)\W*$|目录|结构|地图|索引",
    "a long example": r"examples?|示例",
}


class Force(Enum):
    """How much a sentence asks of the agent."""

    ORDER = 1.0  # addressed to it: "Never edit these by hand."
    MODAL = 0.6  # said of something: "The id must be unique."
    ADVICE = 0.3
    NONE = 0.0


class Sentence(NamedTuple):
    line: int  # from 0, within the text
    text: str
    force: Force

    @property
    def is_rule(self) -> bool:
        return self.force in (Force.ORDER, Force.MODAL)

    @property
    def reach(self) -> int:
        """How much text its force counts for: one word does not make a whole page a rule."""
        return min(len(self.text), _LONGEST_RULE)


def sentences_of(text: str, by_line: bool = False) -> list[Sentence]:
    """`by_line` is for tables and code, whose lines are their sentences."""
    found: list[Sentence] = []
    line = position = 0
    for block in re.finditer(r".+" if by_line else r".+(?:\n(?!\s*[-*+] ).+)*", text):
        line, position = line + text.count("\n", position, block.start()), block.start()
        found += [
            Sentence(one.line, one.text, _force(one.text)) for one in sentences(block[0], line)
        ]
    return found


def _force(sentence: str) -> Force:
    prose = re.sub(r"`[^`]*`", "code", sentence)
    if _ORDER.search(prose) or speaks_of_committing(prose):
        return Force.ORDER
    if _MODAL.search(prose):
        return Force.MODAL
    return Force.ADVICE if _ADVICE.search(prose) else Force.NONE


def opens_orders(lead_in: str) -> bool:
    """After "Every change must:", each item is the rest of an order, however it is worded."""
    return _OPENS_ORDERS.search(lead_in[-_LONGEST_RULE:]) is not None


def speaks_of_committing(text: str) -> bool:
    return _BEFORE_COMMIT.search(text) is not None


def heads_rules(title: str) -> bool:
    return _RULES_TITLE.search(title) is not None


def heads_commands(title: str) -> bool:
    return _COMMANDS_TITLE.search(title) is not None


def reference_kind(title: str) -> str:
    """What a title says that its text is; empty if it does not say that it is reference."""
    kinds = (kind for kind, words in _REFERENCE_TITLES.items() if re.search(words, title, re.I))
    return next(kinds, "")
