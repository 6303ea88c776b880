"""Quick tests that tell a doc from the other files of its type. They load no parser.

Each gets a file's path, and its bytes as `plain_bytes` gives them.
"""

import re

from docmap.scan.kinds import FIXTURE_FOLDERS, FOREIGN_FOLDERS, TEST_FOLDERS, lies_in

_NO_SPECS = FIXTURE_FOLDERS | FOREIGN_FOLDERS
_NO_PROSE = TEST_FOLDERS | FOREIGN_FOLDERS | {"test", "logs", "log", "gates", "licenses", "corpus"}
_MIGRATION = r"(?i)(^|/)(migrations?|migrate|delta|upgrades?)/|(^|/)V\d[\d._]*__"
_NOT_PROSE_NAME = (
    r"(?i)requirements|constraints|licen[sc]e|copying|copyright|notice|third.?party|\bofl\b"
    r"|cmakelists|robots|^llms|(\b|_)logs?(\b|_)|^authors|^contributors"
)
_LICENCE = (
    r"(?i)permission is hereby granted|redistribution and use in source|terms and conditions for"
    r"|general public license|open font license|creative commons legal code"
)
_LOG_LINE = r"\W{0,2}(\d{2,4}[-/:]\d\d[-/:]\d\d|[A-Z][a-z]{2} +\d+ \d\d:|INFO|DEBUG|WARN|ERROR)"
_STOP = rb"""(?x)           # a full stop or a comma
      [a-z\x80-\xff)] [.,:?!] (\s|$)
    | \xe3\x80\x82 | \xef\xbc\x8c   # Chinese ones in UTF-8
    | \xa1[\xa3AC] | \xa3\xac       # in GBK and Big5
    | \x81[AB] | \x020              # in Shift-JIS and UTF-16
"""
_SAMPLE_BYTES = 8000


def plain_bytes(data: bytes) -> bytes:
    """With LF line ends and plain spaces; and without NULs, so that UTF-16 reads as ASCII does."""
    data = data.replace(b"\0", b"").replace(b"\xc2\xa0", b" ")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def is_openapi(path: str, data: bytes) -> bool:
    if lies_in(path, _NO_SPECS) or not (b"openapi" in data or b"swagger" in data):
        return False
    version_key = (
        rb"""(?m)(^(\xef\xbb\xbf|\xff\xfe)? *['"]?|")(openapi|swagger)['"]?\s*:\s*['"]?[23]"""
    )
    return re.search(version_key, data) is not None


def is_postman(path: str, data: bytes) -> bool:
    is_marked = b"postman.com/json/collection" in data.replace(b"\\/", b"/")
    return not lies_in(path, _NO_SPECS) and (is_marked or b'"_postman_id"' in data)


def is_schema(path: str, data: bytes) -> bool:
    """A migration shows a table only as it once was, so one counts only if it explains it."""
    if lies_in(path, _NO_SPECS | TEST_FOLDERS | {"test"}):
        return False
    if not re.search(rb"(?i)create\s+(\w+\s+){0,3}table\s", data):
        return False
    return not re.search(_MIGRATION, path) or bool(
        re.search(rb"(?i)\bcomment(\s+on|[\s=]*')", data)
    )


def is_rest(path: str, data: bytes) -> bool:
    """An underlined title, and either a directive, a role or a literal block."""
    return (
        _may_be_prose(path, data)
        and re.search(rb"""(?m)^\S.*\n([=\-~^*#"])\1{2,}[ \t]*$""", data) is not None
        and re.search(rb"(?m)^\.\. [\w_|]|:\w+:`|::$|``\w|^={3,}$", data) is not None
    )


def is_prose(path: str, data: bytes) -> bool:
    """Most of it lies in paragraphs that are made of words and hold sentences."""
    if not _may_be_prose(path, data):
        return False
    sample = data[:_SAMPLE_BYTES]
    paragraphs = [part for part in re.split(rb"\n\s*\n", sample) if _reads_as_prose(part)]
    size = sum(map(len, paragraphs))
    return size >= 40 and size >= 0.3 * len(sample)


def _may_be_prose(path: str, data: bytes) -> bool:
    if lies_in(path, _NO_PROSE) or re.search(_NOT_PROSE_NAME, path.rpartition("/")[2]):
        return False
    opening = data[:_SAMPLE_BYTES].decode("ascii", "ignore")
    lines = [line for line in opening.splitlines() if line.strip()]
    log_lines = sum(re.match(_LOG_LINE, line) is not None for line in lines)
    return 3 * log_lines <= len(lines) and not re.search(_LICENCE, " ".join(opening[:2000].split()))


def _reads_as_prose(paragraph: bytes) -> bool:
    """This goes by bytes, since the encoding is not known yet. A high byte counts as a letter."""
    letters = len(re.sub(rb"[^A-Za-z\x80-\xff ]", b"", paragraph))
    lines = paragraph.strip().count(b"\n") + 1
    is_punctuated = len(re.findall(_STOP, paragraph)) >= max(1, lines / 4)
    is_worded = paragraph.count(b" ") >= 3 * lines or not paragraph.isascii()
    return (
        letters >= 0.6 * len(paragraph)
        and len(paragraph) >= 20 * lines
        and is_punctuated
        and is_worded
    )
