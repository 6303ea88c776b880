"""YAML as a tree that remembers its lines. Scalars stay text, even `no` and `1.10`."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import yaml

from docmap.errors import DocmapError, did_you_mean

MAX_DEPTH = 32
MAX_NODES = 200_000  # with aliases expanded

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True, slots=True)
class Node:
    """A value, with accessors that check its type and blame the right line."""

    value: "str | list[Node] | dict[str, Node]"
    file: str
    line: int
    name: str = "the file"  # the key that it stands under
    size: int = 1

    def error(self, cause: str) -> DocmapError:
        return DocmapError(f"{self.file}:{self.line}: {cause}")

    def mapping(self, keys: Collection[str] | None = None) -> "dict[str, Node]":
        if self.value == "":
            return {}
        if not isinstance(self.value, dict):
            hint = " (with an ASCII colon and a space)" if isinstance(self.value, str) else ""
            raise self.error(f"{self.name} must hold `key: value` pairs{hint}.")
        for key, node in self.value.items():
            if keys is not None and key not in keys:
                raise node.error(f"unknown key {key!r}. {did_you_mean(key, keys)}")
        return self.value

    def items(self) -> "list[Node]":
        """A list's items; a lone value counts as a list of one."""
        if isinstance(self.value, list):
            return [replace(item, name=f"an item of {self.name}") for item in self.value]
        return [self] if self.value else []

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error(f"{self.name} must be text. Put quotes around it.")
        return self.value

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def flag(self) -> bool:
        if (flag := _BOOLEANS.get(self.text().lower())) is None:
            raise self.error(f"{self.name} must be true or false, not {self.value!r}.")
        return flag

    def number(self, least: float = 0, most: float = 1e12) -> float:
        try:
            number = float(self.text())
        except ValueError:
            raise self.error(f"{self.name} must be a plain number, not {self.value!r}.") from None
        if not least <= number <= most:
            bound = f"at most {most:g}" if number > most else f"at least {least:g}"
            raise self.error(f"{self.name} must be {bound}, not {self.value}.")
        return number


def parse_yaml(text: str, file: str) -> Node:
    """Built from events: the library's own loader expands any alias, and forgets repeated keys."""
    if text.startswith("```"):
        raise DocmapError(
            f"{file}:1: this is a Markdown code fence. Remove it, and the closing one."
        )
    try:
        # Text pasted from a web page has no-break spaces, which YAML does not take for spaces.
        events = yaml.parse(text.replace("\xa0", " "), Loader=_Loader)
        builder = _TreeBuilder(events, file)
        documents = [builder.build(event) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DocmapError(
            f"{file}:{line}: not valid YAML: {error.problem}. "
            "Indent with spaces, and quote text that holds `: ` or starts with a symbol."
        ) from error
    except yaml.YAMLError as error:
        raise DocmapError(f"{file}: holds a control character. Remove it.") from error
    documents = [document for document in documents if document.value != ""]
    if len(documents) > 1:
        raise documents[1].error("a second YAML document starts here. Remove the `---` above it.")
    return documents[0] if documents else Node("", file, 1)


class _TreeBuilder:
    def __init__(self, events: Iterator[yaml.Event], file: str) -> None:
        self._events = events
        self._file = file
        self._anchored: dict[str | None, Node] = {}

    def build(self, event: yaml.NodeEvent, depth: int = 0) -> Node:
        node = Node("", self._file, event.start_mark.line + 1 if event.start_mark else 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                raise node.error(f"*{event.anchor} is read as an alias. Put quotes around it.")
            return self._anchored[event.anchor]
        if isinstance(event, yaml.ScalarEvent):
            # An unquoted `!docs/private` is a tag to YAML, and text to whoever wrote it.
            node = Node(event.value or event.tag or "", node.file, node.line)
        elif depth == MAX_DEPTH:
            raise node.error(f"nested more than {MAX_DEPTH} levels deep. Flatten it.")
        else:
            children = []
            while isinstance(child := next(self._events), yaml.NodeEvent):
                children.append(self.build(child, depth + 1))
            size = 1 + sum(child.size for child in children)
            if size > MAX_NODES:
                raise node.error(f"over {MAX_NODES:,} values, aliases included. Split the file.")
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(
                children if is_list else _pair_up(children), node.file, node.line, size=size
            )
        self._anchored[event.anchor] = node
        return node


def _pair_up(children: list[Node]) -> dict[str, Node]:
    pairs: dict[str, Node] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        name = replace(key, name="a key").text()
        if name in pairs:
            raise key.error(f"{name!r} appears twice. Keep one.")
        pairs[name] = Node(value.value, value.file, key.line, repr(name), value.size)
    return pairs
