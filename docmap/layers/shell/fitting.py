"""Choosing the lines and names that say most in the room there is."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from docmap.layers.shell.lines import Line

_OPENING_NAMES = 2  # a line is not worth its folder's name with fewer
_ATTEMPTS = 20  # to fit something shorter into the last of the room
_LEAST_SHARE = 0.1  # of the weight of a line's first name; a lighter one is noise
_LEAST_WORTH = 0.012  # below this, the room is better left empty


class _Step(NamedTuple):
    worth: float  # for each character
    line: int
    names: int  # how many of its names the line then shows
    glossed: int | None = None  # or the name that gets its gloss


class _Shown(NamedTuple):
    names: int = 0
    glossed: frozenset[int] = frozenset()


def fit(lines: Sequence[Line], room: int, kept: Sequence[Line] = ()) -> str:
    """`kept` are shown whatever their weight, and come last."""
    everything = [*lines, *kept]
    shown = {
        len(lines) + n: _Shown(min(_OPENING_NAMES, len(one.names))) for n, one in enumerate(kept)
    }
    if len(text := _listing(everything, shown)) > room / 2:
        shown, text = {}, ""
    steps = [step for number, line in enumerate(lines) for step in _steps(number, line)]
    failures = 0
    for step in sorted(steps, key=lambda step: (-step.worth, step.line, step.names)):
        if step.worth < _LEAST_WORTH or failures > _ATTEMPTS:
            break
        now = shown.get(step.line, _Shown())
        if step.glossed is None:
            then = now._replace(names=step.names)
        elif step.glossed < now.names:
            then = now._replace(glossed=now.glossed | {step.glossed})
        else:
            continue
        if len(longer := _listing(everything, shown | {step.line: then})) <= room:
            shown[step.line], text = then, longer
        else:
            failures += 1
    return text


def _steps(number: int, line: Line) -> Iterator[_Step]:
    """Each name is worth less than the last, so that many folders get a few."""
    prominence = line.weight**0.45 * (1 if line.folder else 1.5)
    heaviest = max((name.weight for name in line.names), default=0)
    names = list(takewhile(lambda name: name.weight > _LEAST_SHARE * heaviest, line.names))
    values = [prominence * name.weight / (place + 2) ** 0.45 for place, name in enumerate(names)]
    first = min(_OPENING_NAMES, len(names))
    opening = prominence * bool(line.purpose) + sum(values[:first])
    worth = opening / (10 + len(line.text(names[:first], is_whole=False)))
    yield _Step(worth, number, first)
    for place, name in enumerate(names):
        if place >= first:
            worth = min(worth, values[place] / (10 + len(name.text)))
            yield _Step(worth, number, place + 1)
        if name.gloss:
            gloss_worth = values[place] * name.gloss_value / (10 + len(name.gloss))
            yield _Step(min(worth, gloss_worth), number, len(names) + 1, place)


def _listing(lines: Sequence[Line], shown: dict[int, _Shown]) -> str:
    with_a_line = {lines[number].folder for number in shown if not lines[number].is_special}
    texts = []
    for number, (count, glossed) in sorted(shown.items()):
        line = lines[number]
        # A subfolder that has a line of its own needs no mention in its parent's.
        names = [
            name.glossed if place in glossed else name
            for place, name in enumerate(line.names[:count])
            if line.is_special or name.path not in with_a_line
        ]
        if names or not line.names:
            texts.append(line.text(names, is_whole=count == len(line.names)))
    return "\n".join(texts)
