"""Reading YAML into a tree."""

from collections.abc import Iterator

import yaml

from docmap.errors import DocmapError
from docmap.tree import DOC_LIMITS, SETTINGS_LIMITS, Node

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_yaml(text: str, file: str, is_doc: bool = False) -> Node:
    """Built from events: the library's own loader expands any alias, and forgets repeated keys.

    A doc may be larger than a file of settings, and may repeat a key or hold further documents.
    """
    if text.startswith("```"):
        raise DocmapError(
            f"{file}:1: this is a Markdown code fence. Remove it, and the closing one."
        )
    try:
        # Text pasted from a web page has no-break spaces, which YAML does not take for spaces.
        events = yaml.parse(text.replace("\xa0", " "), Loader=_Loader)
        builder = _TreeBuilder(events, file, is_doc)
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
    if len(documents) > 1 and not is_doc:
        raise documents[1].error("a second YAML document starts here. Remove the `---` above it.")
    return documents[0] if documents else Node("", file, 1, 1)


class _TreeBuilder:
    def __init__(self, events: Iterator[yaml.Event], file: str, is_doc: bool) -> None:
        self._events = events
        self._file = file
        self._is_doc = is_doc
        self._limits = DOC_LIMITS if is_doc else SETTINGS_LIMITS
        self._anchored: dict[str | None, Node] = {}

    def build(self, event: yaml.NodeEvent, depth: int = 0) -> Node:
        assert event.start_mark and event.end_mark
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            # A block of text ends at the start of the line after it.
            end_line = max(line, event.end_mark.line + bool(event.end_mark.column))
            # An unquoted `!docs/private` is a tag to YAML, and text to whoever wrote it.
            node = Node(event.value or event.tag or "", self._file, line, end_line)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                place = Node("", self._file, line, line)
                raise place.error(f"*{event.anchor} is read as an alias. Put quotes around it.")
            return self._anchored[event.anchor]._replace(line=line, end_line=line)
        else:
            node = self._collection(event, Node("", self._file, line, line), depth)
        self._anchored[event.anchor] = node
        return node

    def _collection(self, start: yaml.NodeEvent, place: Node, depth: int) -> Node:
        if depth == self._limits.depth:
            raise place.error(f"nested more than {depth} levels deep. Flatten it.")
        children, size = [], 1
        while isinstance(event := next(self._events), yaml.NodeEvent):
            children.append(self.build(event, depth + 1))
            if (size := size + children[-1].size) > self._limits.values:
                raise place.error(
                    f"over {self._limits.values:,} values, aliases included. Split the file."
                )
        value = children if isinstance(start, yaml.SequenceStartEvent) else self._pair_up(children)
        end_line = children[-1].end_line if children else place.line
        return Node(value, self._file, place.line, end_line, size=size)

    def _pair_up(self, children: list[Node]) -> dict[str, Node]:
        pairs: dict[str, Node] = {}
        for key, child in zip(children[::2], children[1::2], strict=True):
            if self._is_doc:
                name, label = key.scalar, ""
            else:
                name = key._replace(name="a key").text()
                label = repr(name)
                if name in pairs:
                    raise key.error(f"{label} appears twice. Keep one.")
            pairs[name] = Node(child.value, child.file, key.line, child.end_line, label, child.size)
        if self._is_doc and "<<" in pairs:  # YAML's merge key
            merged = pairs.pop("<<")
            for base in merged.elements or [merged]:
                pairs = base.pairs | pairs
        return pairs
