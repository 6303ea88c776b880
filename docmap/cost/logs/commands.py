"""Recognising lookups, searches and reads in shell commands."""

import re
from collections.abc import Iterator

from docmap.cost.logs.records import Action

_SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "ugrep", "findstr", "select-string"}
_WHOLE_READERS = {"cat", "bat", "nl", "less", "get-content"}
_PART_READERS = {"sed", "head", "tail"}
_READERS = _WHOLE_READERS | _PART_READERS
# These run a program that is named later in the command.
_LAUNCHER = re.compile(
    r"\w+=.*|do|then|sudo|env|time(out)?|command|xargs|find|git|uvx?|pipx|poetry|python[\d.]*"
)
_WORTH_PARSING = re.compile(rf"(?i)docmap|\b(?:{'|'.join(_SEARCHERS | _READERS)})\s")
_WORD = re.compile(
    r"""#.*|\$\([^()]*\)|\d?[<>]+&?\s*[^\s;|&]*|\|\|?|&&|[;\n]"""
    r"""|(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"';|&<>()])+"""
)
_PATH = re.compile(r"[^-$][^$]*[./][^$]*")
_VALUE_OPTIONS = {"--terms", "--term", "--budget", "--path", "--kind"}


def command_actions(command: str | list[str]) -> list[Action]:
    if isinstance(command, list):  # ["bash", "-lc", "..."], or the words of one command
        wrapped = len(command) == 3 and re.fullmatch("-l?c|-Command", command[1])
        command = command[2] if wrapped else " ".join(command)
    if not _WORTH_PARSING.search(command):
        return []
    found = [list(_actions(pipeline)) for pipeline in _pipelines(command) if pipeline[0][0] != "cd"]
    actions = [action for some in found for action in some]
    are_alike = all(found) and len({action.kind for action in actions}) == 1
    for action in actions:
        action.share = 1 / len(actions) if are_alike else 0
    return actions


def ref_path(ref: str) -> str:
    return re.split(r"#|:[0-9]", ref)[0]


def _pipelines(script: str) -> Iterator[list[list[str]]]:
    """Each pipeline's commands, as words. One whose output goes to a file is left out."""
    pipeline: list[list[str]] = [[]]
    is_shown = True
    for word in [*_WORD.findall(script.partition("<<")[0].replace("\\\n", " ")), ";"]:
        if word in (";", "\n", "&&", "||"):
            if all(pipeline) and is_shown:
                yield pipeline
            pipeline, is_shown = [[]], True
        elif word == "|":
            pipeline.append([])
        elif re.match(r"\d?[<>]", word):
            is_shown &= not word.startswith(">")
        elif not word.startswith("#"):
            pipeline[-1].append(re.sub(r""""((?:[^"\\]|\\.)*)"|'([^']*)\'""", _unquoted, word))


def _unquoted(quoted: re.Match[str]) -> str:
    return quoted[2] or (quoted[1] or "").replace('\\"', '"')


def _actions(pipeline: list[list[str]]) -> Iterator[Action]:
    (program, arguments), *filters = map(_program, pipeline)
    paths = [word for word in arguments if _PATH.fullmatch(word)]
    # After a pipe, grep searches the repo only if files are what flows in.
    feeds_files = program in _WHOLE_READERS or any(words[0] == "xargs" for words in pipeline)
    if program == "docmap" and "lookup" in arguments[:3] and "--help" not in arguments:
        yield _lookup(arguments[arguments.index("lookup") + 1 :])
    elif program == "docmap" and {"read", "card"} & {*arguments[:3]}:
        yield Action("open", ref_path(paths[-1]) if paths else "")
    elif (program in _SEARCHERS and "--files" not in arguments) or (
        feeds_files and any(name in _SEARCHERS for name, _ in filters)
    ):
        yield Action("search", paths[-1] if paths else "")
    elif program in _WHOLE_READERS:
        yield from (Action("read", path, whole=not filters) for path in paths)
    elif program in _PART_READERS and paths and not any(w.startswith("-i") for w in arguments):
        yield Action("read", paths[-1])


def _program(words: list[str]) -> tuple[str, list[str]]:
    names = [word.rpartition("/")[2].lower() for word in words]
    start = 0
    if _LAUNCHER.fullmatch(names[0]):
        known = _SEARCHERS | _READERS | {"docmap"}
        start = next((place for place, name in enumerate(names) if name in known), 0)
    return names[start], words[start + 1 :]


def _lookup(arguments: list[str]) -> Action:
    query, terms = [], []
    rest = iter(arguments)
    for word in rest:
        option, equals, value = word.partition("=")
        if option in _VALUE_OPTIONS:
            value = value if equals else next(rest, "")
            if option.startswith("--term"):
                terms.append(value)
        elif word not in ("--", "--json", "--explain"):
            query.append(word)
    return Action("lookup", " ".join(query), " ".join(terms))
