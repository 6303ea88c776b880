"""`docmap.yaml`, and where the root is."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from docmap.errors import DocmapError
from docmap.textfile import read_text, resolve_inside

if TYPE_CHECKING:
    from docmap.yamltree import Node

CONFIG_FILE = "docmap.yaml"
MIN_TOKENS = 100  # below this, a reply has no room beside its own directions
_MIN_SHELL_CHARACTERS = 600
_PRICE_KEYS = ("input", "cache_read", "cache_write", "cache_write_1h", "output")


class Budgets(NamedTuple):
    shell: int = 2000  # characters
    floor: int = 20_000  # characters
    lookup: int = 400  # tokens, like the rest
    card: int = 1200
    read: int = 1500


class Config(NamedTuple):
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    shell: str | None = "AGENTS.md"
    budgets: Budgets = Budgets()
    agents: Sequence[str] = ()  # whose floor is checked; all, if none is named
    synonyms: Sequence[Sequence[str]] = ()
    prices: Mapping[str, Mapping[str, float]] = {}  # by model, per million tokens
    currency: str = "USD"

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Config":
        config = cls(*fields)
        return config._replace(budgets=Budgets(*config.budgets))


def find_root(start: str) -> str:
    """The nearest folder upward with a config file or a repository, else `start`."""
    folder = start
    while not any(os.path.lexists(os.path.join(folder, mark)) for mark in (CONFIG_FILE, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return start
    return folder


def load_config(root: str) -> Config:
    if not os.path.lexists(path := os.path.join(root, CONFIG_FILE)):
        if os.path.exists(os.path.join(root, "docmap.yml")):  # ignoring it would ignore `exclude`
            raise DocmapError(f"docmap.yml is not read. Rename it to {CONFIG_FILE}.")
        return Config()
    if resolve_inside(root, CONFIG_FILE) is None:
        raise DocmapError(f"{CONFIG_FILE} links outside the root. Replace it with a copy.")
    from docmap.yamltree import Node, parse_yaml

    readers: dict[str, Callable[[Node], object]] = {
        "include": partial(_globs, root),
        "exclude": partial(_globs, root),
        "shell": _shell,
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


def _globs(root: str, node: "Node") -> list[str]:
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
    return [
        "*" if p in ("", ".") else p[len(inside) - 1 :] if p.startswith(inside) else p
        for p in typed
    ]


def _shell(node: "Node") -> str | None:
    if not isinstance(node.value, str):
        raise node.error("'shell' must be a file's path, or false.")
    if node.value.lower() in ("false", "off", "no", "none", "null", "~"):
        return None
    if node.value.lower() in ("true", "on", "yes", ""):
        return Config().shell
    return _path_as_typed(node.value)


def _budgets(node: "Node") -> Budgets:
    return Budgets(
        **{
            key: int(size.number(_MIN_SHELL_CHARACTERS if key == "shell" else MIN_TOKENS))
            for key, size in node.mapping(Budgets._fields).items()
        }
    )


def _synonyms(node: "Node") -> list[list[str]]:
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


def _prices(node: "Node") -> dict[str, dict[str, float]]:
    prices = {}
    for model, entry in node.mapping().items():
        prices[model] = {key: price.number() for key, price in entry.mapping(_PRICE_KEYS).items()}
        if not {"input", "output"} <= prices[model].keys():
            raise entry.error(f"the price of {model} needs `input` and `output`.")
    return prices
