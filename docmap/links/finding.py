"""What is said of one dead link, or of one path that is gone."""

from typing import NamedTuple

from docmap.scan.document import Link


class Finding(NamedTuple):
    source: str
    link: Link
    cause: str
    is_certain: bool  # or a plugin or a build step may yet supply it
    fix: str = ""  # the target to write instead; given only when it is certain
    looked_for: tuple[str, ...] = ()  # the files, if none was there
