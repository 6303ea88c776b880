"""YAML or JSON as a tree that remembers its lines. Scalars stay text, even `no` and `1.10`."""

from collections.abc import Collection
from typing import NamedTuple

from docmap.errors import DocmapError, did_you_mean

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Limits(NamedTuple):
    depth: int
    values: int  # with YAML's aliases expanded


SETTINGS_LIMITS = Limits(depth=32, values=200_000)
DOC_LIMITS = Limits(depth=100, values=600_000)


class Node(NamedTuple):
    """A value. Some accessors forgive a wrong type, and the others blame the right line for it."""

    value: str | list[Node] | dict[str, Node]
    file: str
    line: int  # of its key, if it has one
    end_line: int
    name: str = "the file"  # what to call it in a message
    size: int = 1  # how many values it holds, itself included

    def get(self, *keys: str) -> Node:
        """What stands under those keys, one within another; empty text if nothing does."""
        node = self
        for key in keys:
            node = node.pairs.get(key) or node._replace(value="")
        return node

    @property
    def pairs(self) -> dict[str, Node]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def elements(self) -> list[Node]:
        return self.value if isinstance(self.value, list) else []

    @property
    def scalar(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    def error(self, cause: str) -> DocmapError:
        return DocmapError(f"{self.file}:{self.line}: {cause}")

    def mapping(self, keys: Collection[str] | None = None) -> dict[str, Node]:
        if self.value == "":
            return {}
        if not isinstance(self.value, dict):
            hint = " (with an ASCII colon and a space)" if isinstance(self.value, str) else ""
            raise self.error(f"{self.name} must hold `key: value` pairs{hint}.")
        for key, node in self.value.items():
            if keys is not None and key not in keys:
                raise node.error(f"unknown key {key!r}. {did_you_mean(key, keys)}")
        return self.value

    def items(self) -> list[Node]:
        """A list's items; a lone value counts as a list of one."""
        if isinstance(self.value, list):
            return [item._replace(name=f"an item of {self.name}") for item in self.value]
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
