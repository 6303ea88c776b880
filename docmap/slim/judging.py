"""Which parts of an instruction file are constraints, and how willingly the others move."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from docmap.scan.markdown.parts import Part
from docmap.slim import cues
from docmap.slim.cues import Force
from docmap.slim.pointers import is_pointer

_SHORT = 500  # characters; a block this short is one thought, and so is a list
_LONG = 800  # under a heading of rules, a longer block is an example or a discussion
_LONG_LIST = 3000
_MOSTLY = 0.5  # of a block's text
_ORDERS = 0.3  # the share of orders that makes a long block a constraint
_INCIDENTAL = 0.1  # a subtree with fewer rules than this is reference, and moves whole
_COMMANDS_PULL = 0.35
_OPENING_PULL = 0.5
_RULE_PULL = 0.6

# What the headings or the lead-in above a part announce.
Setting = Literal["", "orders", "rules", "commands", "reference"]


class Verdict(NamedTuple):
    """Of a part with all that it holds."""

    size: int  # characters
    fixed: bool  # its own text has to stay
    holds_fixed: bool  # or that of something in it
    rules: float  # characters in sentences that say must or never
    pull: float  # characters, each weighed by how much it is missed once it has moved
    why: str  # what kind of reference it is, if it says
    within: Part | None  # the outermost part around it whose title says so

    @property
    def reluctance(self) -> float:
        return self.pull / max(1, self.size)


def judge(root: Part, lines: list[str], overruled: dict[Part, bool]) -> dict[Part, Verdict]:
    """`overruled` says of some parts whether they must stay."""
    verdicts: dict[Part, Verdict] = {}
    top = body_of(root)
    opening = next((part for part in top.children if part.kind != "fixed"), None)

    def visit(part: Part, setting: Setting, within: Part | None) -> Verdict:
        size = sum(len(lines[number]) for number in (*part.head, *part.foot))
        sentences = cues.sentences_of(part.text, by_line=part.kind in ("code", "table"))
        is_prose = part.kind not in ("section", "code")
        rules = sum(one.reach for one in sentences if one.is_rule and is_prose)
        pull = sum(one.reach * one.force.value for one in sentences if is_prose)
        fixed = overruled.get(part, _is_constraint(part, size, sentences, setting))
        if setting == "rules" and part.kind != "code":  # a long discussion of a rule moves last
            pull = max(pull, size * _RULE_PULL)
        elif setting == "commands" or (part is opening and part.kind == "text"):
            pull = max(pull, size * (_COMMANDS_PULL if setting else _OPENING_PULL))
        if not within and part is not top and cues.reference_kind(part.title):
            within = part
        why = cues.reference_kind(within.title) if within else _kind_by_form(part)
        if part.kind == "lead" and fixed:
            setting = "orders" if cues.opens_orders(part.text) else "rules"
        elif part is not top or cues.speaks_of_committing(part.title):  # a title covers too much
            setting = _setting_under(part, setting, why == cues.HISTORY)
        inner = [visit(child, setting, within) for child in part.children]
        verdicts[part] = Verdict(
            size=size + sum(one.size for one in inner),
            fixed=fixed,
            holds_fixed=fixed or any(one.holds_fixed for one in inner),
            rules=rules + sum(one.rules for one in inner),
            pull=pull + sum(one.pull for one in inner),
            why=why,
            within=within,
        )
        return verdicts[part]

    visit(root, "", None)
    return verdicts


def body_of(root: Part) -> Part:
    """The part whose children are the file's topics: the file, or the one section that it is."""
    sections = [part for part in root.children if part.kind in ("section", "tag")]
    return sections[0] if len(sections) == 1 and sections[0].kind == "section" else root


def movable(part: Part, verdicts: dict[Part, Verdict]) -> Iterator[Part]:
    """The largest parts within it that can move as one."""
    verdict = verdicts[part]
    # Steps would be renumbered if some of them left, and a list of mostly rules is all rules.
    is_linked = (
        part.kind == "list"
        and verdict.size < _LONG_LIST
        and (
            part.is_numbered
            or 2 * sum(verdicts[i].holds_fixed for i in part.children) >= len(part.children)
        )
    )
    is_one_thought = (
        is_linked or not part.children or (part.kind != "section" and verdict.size < _SHORT)
    )
    if not verdict.holds_fixed and (is_one_thought or verdict.rules < _INCIDENTAL * verdict.size):
        yield part
    elif not is_one_thought:
        for child in part.children:
            yield from movable(child, verdicts)


def _is_constraint(part: Part, size: int, sentences: list[cues.Sentence], setting: Setting) -> bool:
    if part.kind in ("file", "section", "tag", "list", "fixed"):
        return part.kind == "fixed"
    if is_pointer(part.text) or (setting == "orders" and part.kind == "item"):
        return True
    if part.kind == "lead" and setting != "reference" and cues.opens_orders(part.text):
        return True
    if any(cues.speaks_of_committing(one.text) for one in sentences) and size < 2 * _LONG:
        return True
    if part.kind == "code":
        return setting in ("rules", "orders") and size < _LONG and not _is_tree(part)
    total = sum(len(one.text) for one in sentences) or 1
    orders = sum(one.reach for one in sentences if one.force is Force.ORDER) / total
    rules = sum(one.reach for one in sentences if one.is_rule) / total
    if setting in ("rules", "orders"):
        return size < _LONG or rules >= _ORDERS
    if setting == "reference":  # a manual says "must" of its parameters
        return orders >= _MOSTLY
    return orders >= _ORDERS or (size < _SHORT and (orders > 0 or rules >= _MOSTLY))


def _setting_under(part: Part, outer: Setting, within_history: bool) -> Setting:
    title = part.title if part.kind in ("section", "tag", "lead") else ""
    if within_history:  # it tells of rules that were made, or of steps that were taken
        return "reference"
    if cues.heads_rules(title) or cues.speaks_of_committing(title):
        return "rules"
    if cues.reference_kind(title):
        return "reference"
    return "commands" if cues.heads_commands(title) and not outer else outer


def _kind_by_form(part: Part) -> str:
    if part.kind == "lead":
        return _kind_by_form(part.children[0])
    return "a directory tree" if part.kind == "code" and _is_tree(part) else ""


def _is_tree(code: Part) -> bool:
    return len(re.findall(r"(?m)[├└]─|^\s*[\w.-]+/(?:\s|$)", code.text)) >= 4
