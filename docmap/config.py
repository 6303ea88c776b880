"""`docmap.yaml`, and where the root is."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from docmap.errors import DocmapError
from docmap.filenames import folders_up_from, resolve_inside
from docmap.textfile import read_text

if TYPE_CHECKING:
    from docmap.tree import Node

CONFIG_FILE = "docmap.yaml"
# A misnamed config marks the root too, so that it is seen and refused.
_ROOT_MARKS = (CONFIG_FILE, ".git", "docmap.yml", ".docmap.yaml", ".docmap.yml")
MIN_TOKENS = 100  # below this, a reply has no room beside its own directions
LOOKUP_TOKENS = 400  # the default budget, for which the sizes in `lookup/` are given
_MIN_SHELL_CHARACTERS = 600
_LONGEST_WHEN = 200
_NEAR_MISS = r"(?i)[._]?doc[-_]?map(rc|[.-]config)?\.(y[aml]{2,3}(\.txt|\.ya?ml)?|toml)|\.docmaprc"
_PRICE_KEYS = ("input", "cache_read", "cache_write", "cache_write_1h", "output")


class Budgets(NamedTuple):
    shell: int = 2000  # characters
    floor: int = 20_000  # characters
    lookup: int = LOOKUP_TOKENS  # tokens, like the rest
    card: int = 1200
    read: int = 1500
    whole_read: int = 4000  # the longest doc that the read hook lets an agent read whole at once


class Pin(NamedTuple):
    """A file or folder that the shell always names."""

    path: str
    when: str = ""  # to read it


class Config(NamedTuple):
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    shell: str | None = ""  # its file; empty to choose one, None for no shell
    budgets: Budgets = Budgets()
    agents: Sequence[str] = ()  # whose floor is checked; all, if none is named
    synonyms: Sequence[Sequence[str]] = ()  # groups of words that mean the same
    prices: Mapping[str, Mapping[str, float]] = {}  # by model, per million tokens
    currency: str = "USD"
    prefer: Sequence[str] = ()  # patterns of docs that rank higher
    demote: Sequence[str] = ()  # patterns of docs that rank lower
    pinned: Sequence[Pin] = ()
    ignore_links_in: Sequence[str] = ()  # patterns of docs whose links are not checked
    ignore_links_to: Sequence[str] = ()  # patterns of targets that are not

    @classmethod
    def from_json(cls, fields: list[Any]) -> Config:
        config = cls._make(fields)
        return config._replace(
            budgets=Budgets(*config.budgets), pinned=list(map(Pin._make, config.pinned))
        )


def find_root(start: str) -> str:
    """The nearest folder upward with a config file or a repository, else `start`."""
    for folder in folders_up_from(start):
        if any(os.path.lexists(os.path.join(folder, mark)) for mark in _ROOT_MARKS):
            return folder
    return start


def refuse_misnamed_config(root: str) -> None:
    """Passing over such a file would pass over its `exclude`."""
    names = os.listdir(root)
    for name in sorted(names):
        if name != CONFIG_FILE and re.fullmatch(_NEAR_MISS, name):
            fix = "Merge it into" if CONFIG_FILE in names else "Rename it to"
            raise DocmapError(f"{name} is not read. {fix} {CONFIG_FILE}.")


def load_config(root: str) -> Config:
    refuse_misnamed_config(root)
    if not os.path.lexists(path := os.path.join(root, CONFIG_FILE)):
        return Config()
    if resolve_inside(root, CONFIG_FILE) is None:
        raise DocmapError(f"{CONFIG_FILE} links outside the root. Replace it with a copy.")
    from docmap.tree import Node
    from docmap.yamltree import parse_yaml

    readers: dict[str, Callable[[Node], object]] = {
        "include": partial(_globs, root),
        "exclude": partial(_globs, root),
        "prefer": partial(_globs, root),
        "demote": partial(_globs, root),
        "ignore_links_in": partial(_globs, root),
        "ignore_links_to": partial(_globs, root),
        "shell": _shell,
        "pinned": _pins,
        "budgets": _budgets,
        "agents": Node.texts,
        "synonyms": _synonyms,
        "prices": _prices,
        "currency": Node.text,
    }
    nodes = parse_yaml(read_text(path, CONFIG_FILE), CONFIG_FILE).mapping(readers)
    values: dict[str, Any] = {key: readers[key](node) for key, node in nodes.items()}
    return Config(**values)


def _path_as_typed(text: str) -> str:
    return text.strip().replace("\\", "/").removeprefix("./")


def _globs(root: str, node: Node) -> list[str]:
    """A slip here would map what was meant to be hidden, so doubtful forms are refused."""
    if isinstance(node.value, str) and (len(node.value.split()) > 1 or node.value.startswith("-")):
        raise node.error(f"{node.name} must be a list, one pattern an item, each after `- `.")
    for item in node.items():
        if any(comma in item.text() for comma in ",，"):
            raise item.error(f"{item.value!r} holds a comma. Write a list, one pattern an item.")
        if item.text().startswith(("“", "‘")):
            raise item.error(f"{item.value} has curly quotes. Use straight ones.")
    typed = [_path_as_typed(pattern) for pattern in node.texts() if pattern]
    inside = _path_as_typed(root) + "/"
    anchored = [f"/{p.removeprefix(inside)}" if p.startswith(inside) else p for p in typed]
    return ["*" if pattern in ("", ".") else pattern for pattern in anchored]


def _shell(node: Node) -> str | None:
    if not isinstance(node.value, str):
        raise node.error("'shell' must be a file's path, or false.")
    if node.value.lower() in ("false", "off", "no", "none", "null", "~"):
        return None
    if node.value.lower() in ("true", "on", "yes", ""):
        return Config().shell
    return _path_as_typed(node.value)


def _pins(node: Node) -> list[Pin]:
    pins = []
    for item in node.items():
        fields = item.mapping(Pin._fields) if item.pairs else {"path": item}
        if not (path := fields["path"].text() if "path" in fields else ""):
            raise item.error("a pinned entry needs a `path`.")
        when = fields["when"].text() if "when" in fields else ""
        if "#" in path or len(when) > _LONGEST_WHEN:
            raise item.error(
                f"pin a file or a folder, with up to {_LONGEST_WHEN} characters of `when`."
            )
        pins.append(Pin(_path_as_typed(path).lstrip("/"), " ".join(when.split())))
    return list(dict.fromkeys(pins))


def _budgets(node: Node) -> Budgets:
    return Budgets(
        **{
            key: int(size.number(_MIN_SHELL_CHARACTERS if key == "shell" else MIN_TOKENS))
            for key, size in node.mapping(Budgets._fields).items()
        }
    )


def _synonyms(node: Node) -> list[list[str]]:
    """Groups of words that mean the same: `- [a, b]`, `- a, b` or `a: [b, c]`."""
    if isinstance(node.value, dict):
        groups = [(words, [word, *words.texts()]) for word, words in node.value.items()]
    else:
        groups = [(words, words.texts()) for words in node.items()]
    synonyms = []
    for place, texts in groups:
        typed = ",".join(texts).replace("，", ",").replace("、", ",")
        synonyms.append([word.strip() for word in typed.split(",") if word.strip()])
        if len(synonyms[-1]) < 2:
            raise place.error(
                "a group of synonyms needs two words or more, as in `- [发票, 票据]`."
            )
    return synonyms


def _prices(node: Node) -> dict[str, dict[str, float]]:
    prices = {}
    for model, entry in node.mapping().items():
        prices[model] = {key: price.number() for key, price in entry.mapping(_PRICE_KEYS).items()}
        if not {"input", "output"} <= prices[model].keys():
            raise entry.error(f"the price of {model} needs `input` and `output`.")
    return prices
