"""Carrying out a plan. At each moment, all of the old text is in some file."""

import os

from docmap.errors import DocmapError
from docmap.safewrite import put_file, write_file
from docmap.slim.plan import Plan
from docmap.textfile import read_or_empty


def apply(plan: Plan, root: str) -> None:
    def changed_meanwhile(path: str) -> DocmapError:
        return DocmapError(f"{path} changed meanwhile. Nothing is lost; run this again.")

    for write in plan.writes:
        if write.old is not None and read_or_empty(os.path.join(root, write.path)) != write.old:
            raise changed_meanwhile(write.path)
    for write in plan.writes:
        file = os.path.join(root, write.path)
        if write.breaks_link:
            put_file(file, write.data, may_replace=True)
        elif write.old is None and read_or_empty(file) != write.data:
            put_file(file, write.data)
        elif write.old is not None and not write_file(file, write.data, expected=write.old):
            raise changed_meanwhile(write.path)
