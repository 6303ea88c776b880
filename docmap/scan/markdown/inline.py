"""Markdown's inline markup, taken out in one pass that also finds the links and the anchors.

Code spans stay as they are. So does the number of line breaks, which is how a sentence knows its
lines.
"""

import html
import re
from collections.abc import Mapping

from markdown_it.common.utils import normalizeReference, unescapeAll

from docmap.scan.builder import Builder
from docmap.scan.directives import ROLE_LINKS, role_target
from docmap.scan.document import Include, Link

# Every repeat is bounded or possessive, so that no input makes the search slow or hungry.
_CODE_SPAN = r"(?<!`)(?P<ticks>`++)(?s:.*?)(?<!`)(?P=ticks)(?!`)"
_LABEL = r"(?:[^\[\]\\`]++|\\(?s:.)|`[^`]{0,200}+`|`|\[[^\[\]]{0,500}+\]){0,200}+"
_DESTINATION = r"<[^<>\n]*+>|(?:[^\s()\\]++|\\.|\([^\s()]*+\)){0,200}+"
_TITLE = r"""(?:\s++(?:"[^"]{0,1000}+"|'[^']{0,1000}+'|\([^()]*+\)|=\d*x\d*))?"""
_ATTRIBUTE = (
    r"""\s++[:@\w.-]++(?:\s*=\s*(?:"[^"]{0,5000}+"|'[^']{0,5000}+'|\{+[^{}]*+\}+|[^\s<>"']++))?"""
)
_COMMENTS = {
    "<!--": "-->", "{/*": "*/}", "{{/*": "*/}}", "%%": "%%", "{% comment %}": "{% endcomment %}",
}  # fmt: skip
_MARKUP = re.compile(
    r"(?=[`\\!\[<{%&*])(?:"
    + "|".join(
        [
            _CODE_SPAN,
            r"\\(?P<escaped>[!-/:-@\[-`{}~\n])",
            r"(?P<comment>(?s:<!--.*?-->|\{\{/\*.*?\*/\}\}|\{/\*.*?\*/\}"
            r"|(?<!\w)%%.{0,5000}?%%(?!\w)|\{% comment %\}.*?\{% endcomment %\}))",
            r"(?P<wikilink>!?\[\[[^\s\[\]][^\[\]\n]{0,300}+\]\])(?!\()",
            rf"(?P<link>!?\[(?P<label>{_LABEL})\]"
            rf"(?:\(\s*+(?P<destination>{_DESTINATION}){_TITLE}\s*+\)"
            r"|\[(?P<reference>[^\[\]]{0,200}+)\])?)",
            rf"(?P<tag></?(?P<name>[A-Za-z][\w.-]*+)(?P<attributes>(?:{_ATTRIBUTE}){{0,50}}+)\s*/?>)",
            r"\{(?P<role_name>[a-z][\w:-]*+)\}(?P<role>`[^`]{1,300}+`)",  # MyST
            r"(?P<attribute_list>\{(?:: ?| ?(?=#[^\s{}]|\.[a-z]))[^{}\n]{1,200}+\})",
            r"(?P<entity>&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});)",
            r"\*\*(?P<bold>[^\s*/](?:[^*`]++|`[^`]*+`|\*(?!\*)){0,100}+)(?<!\s)\*\*",
        ]
    )
    + ")"
)
_HTML_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>{]+))""")
_JOINING_TAGS = {
    "a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark",
    "nobr", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var",
    "wbr",
}  # fmt: skip
_BREAKING_TAGS = {
    "blockquote", "br", "center", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "hr",
    "img", "li", "ol", "p", "picture", "summary", "table", "tbody", "td", "th", "thead", "tr",
    "ul",
}  # fmt: skip
_SHOWN_ATTRIBUTES = ("title", "description", "label", "name", "path", "text")
_NOT_NOTES = re.compile(r"(?i)\.(png|jpe?g|gif|svg|webp|avif|bmp|mp[34]|mov|ogg|wav|webm|pdf)\b")
_SPACE = "\r"  # no doc holds one, so it can stand for a tag that leaves one space with its like
_DEFUSED = (
    "\0"  # no doc holds one, so it can keep an unclosed comment from being searched to the end
)


class InlineReader:
    def __init__(self, builder: Builder, definitions: Mapping[str, str]) -> None:
        self._builder = builder
        self._definitions = definitions

    def plain(self, source: str, row: int, in_title: bool = False) -> str:
        """`source` starts on `row`. In a title, which an anchor is made from, images vanish."""
        if not _MARKUP.search(source := _without_unclosed_comments(source)):
            return source.replace(_DEFUSED, "")
        parts, position = [], 0
        for match in _MARKUP.finditer(source):
            before = source[position : match.start()]
            row += before.count("\n")
            text = self._replacement(match, row, in_title)
            breaks = match[0].count("\n")
            parts += [before, text, "\n" * (breaks - text.count("\n"))]
            row, position = row + breaks, match.end()
        parts.append(source[position:])
        text = "".join(parts).replace(_DEFUSED, "")
        return re.sub(f" ?{_SPACE}[ {_SPACE}]*", " ", text) if _SPACE in text else text

    def _replacement(self, match: re.Match[str], row: int, in_title: bool) -> str:
        match match.lastgroup:
            case "escaped":
                return match["escaped"]
            case "comment":
                return ""
            case "wikilink":
                return self._wikilink(match[0], row)
            case "link":
                return self._link(match, row, in_title)
            case "tag":
                return self._tag(match, row)
            case "role":
                if kind := ROLE_LINKS.get(match["role_name"]):
                    self._builder.link(Link(row, role_target(match["role"][1:-1]), "", kind))
                return match["role"]
            case "attribute_list":
                return self._attribute_list(match[0], row)
            case "entity":
                return html.unescape(match[0]).replace("\n", " ")
            case "bold":
                return self.plain(match["bold"], row, in_title)
        return match[0]

    def _link(self, match: re.Match[str], row: int, in_title: bool) -> str:
        is_image, label = match[0].startswith("!"), match["label"]
        if (target := self._target(match)) is None:  # it is only text in brackets
            if _is_meant_as_a_reference(match):
                self._builder.link(Link(row, match["reference"] or label, "", "undefined"))
            opening = "![" if is_image else "["
            rest = match[0][len(opening) + len(label) + 1 :]
            return f"{opening}{self.plain(label, row)}]{self.plain(rest, row)}"
        text = self.plain(label, row, in_title)
        self._builder.link(Link(row, target, text, "image" if is_image else "address"))
        return "" if is_image and in_title else text

    def _target(self, link: re.Match[str]) -> str | None:
        if link["destination"] is not None:
            return unescapeAll(link["destination"].strip("<>"))
        label = link["reference"] or link["label"]
        return self._definitions.get(normalizeReference(label)) if self._definitions else None

    def _wikilink(self, source: str, row: int) -> str:
        target, _, alias = source.lstrip("!")[2:-2].replace("\\|", "|").partition("|")
        is_embed = source.startswith("!")
        if is_embed and _NOT_NOTES.search(target):
            self._builder.link(Link(row, target, "", "name"))
            return ""
        self._builder.link(Link(row, target, alias or target, "name"))
        if is_embed:
            note, _, heading = target.partition("#")
            self._builder.include(Include(row, note, region=heading))
        return alias or source

    def _tag(self, match: re.Match[str], row: int) -> str:
        name, is_closing = match["name"], match[0].startswith("</")
        attributes = _HTML_ATTRIBUTE.findall(match["attributes"])
        for key, *quoted in attributes:
            value = html.unescape("".join(quoted))
            if key in ("id", "name"):
                self._builder.anchor(row, value)
            elif key in ("href", "src"):
                self._builder.link(Link(row, value, "", "address" if key == "href" else "image"))
        if not attributes and match["attributes"].strip() and name != "details":
            return match[0]  # such as `a<b and c>d`
        if name.lower() in _JOINING_TAGS:
            return ""
        if name.lower() in _BREAKING_TAGS or is_closing:
            return _SPACE
        if name[0].isupper():  # a component, whose attributes may be what the page shows
            is_labelled = any(key in _SHOWN_ATTRIBUTES for key, *_ in attributes)
            return match[0] if is_labelled or not attributes else _SPACE
        return _SPACE if attributes else match[0]  # a bare <source> is a placeholder

    def _attribute_list(self, source: str, row: int) -> str:
        if anchor := re.search(r"#([^\s{}]+)", source):
            self._builder.anchor(row, anchor[1])
        return ""


def _is_meant_as_a_reference(link: re.Match[str]) -> bool:
    """`[the guide][setup]` is; `matrix[i][j]`, `[1][2]` and `[INFO][main]` are not."""
    if link["reference"] is None or re.match(
        r"[\w\]/)-]", link.string[link.start() - 1 : link.start()]
    ):
        return False
    is_phrase = re.search(r"[a-z]{2} [a-z]|[A-Z][a-z]{2}|`|[一-鿿]{2}", link["label"])
    return bool(is_phrase) and re.fullmatch(r"[\w`][\w .`/-]*|", link["reference"]) is not None


def _without_unclosed_comments(source: str) -> str:
    if "<!--" in source or "{" in source:
        for opener, closer in _COMMENTS.items():
            if opener in source and opener != closer:
                closed = source.rfind(closer) + 1
                defused = opener[0] + _DEFUSED + opener[1:]
                source = source[:closed] + source[closed:].replace(opener, defused)
    return source
