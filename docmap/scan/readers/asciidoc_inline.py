"""Taking AsciiDoc's inline markup out of text."""

import re
from collections.abc import Mapping

from docmap.scan.builder import Builder
from docmap.scan.document import Link

_ATTRIBUTE = re.compile(r"(?<!\\)\{([\w-]{1,60})\}")
_BUILT_IN = {
    "nbsp": " ",
    "sp": " ",
    "empty": "",
    "zwsp": "",
    "plus": "+",
    "vbar": "|",
    "cpp": "C++",
}
_MARKUP = re.compile(
    r"""(?x)
      `\+?(?P<code>[^`]{1,1000}?)\+?`
    | \[\[(?P<anchor>[^\s\[\],]{1,200})[^\[\]\n]{0,200}\]\]
    | <<(?P<xref>[\w#./{][^<>,]{0,300})(?:,\s*(?P<xref_text>[^<>]{0,500}))?>>
    | \b(?P<macro>https?|link|xref|mailto|image|footnote|kbd|btn|menu|pass|javadoc|anchor|icon)
      :(?P<target>[^\s\[]{0,500}+)\[(?P<text>(?:\\\]|[^\]]){0,1000}+)\]
    | (?<![\w*])(?P<stars>\*\*?)(?P<bold>[^\s*][^*]{0,500}+)(?<!\s)(?P=stars)(?![A-Za-z0-9])
    | (?<!\w)_(?P<italic>[^\s_][^_]{0,500}+)(?<!\s)_(?!\w)"""
)


class AsciiDocInline:
    def __init__(self, builder: Builder, attributes: Mapping[str, str]) -> None:
        self._builder = builder
        self._attributes = attributes

    def substituted(self, text: str) -> str:
        """With the values of the attributes that have been set so far."""

        def value(match: re.Match[str]) -> str:
            return self._attributes.get(match[1], _BUILT_IN.get(match[1], match[0]))

        # The count keeps a file of nothing but references from growing a hundredfold.
        return _ATTRIBUTE.sub(value, text, count=20 + len(text) // 200)

    def plain(self, source: str, row: int, in_title: bool = False) -> str:
        """The text without its markup, and with as many line breaks."""
        source = self.substituted(source)

        def replacement(match: re.Match[str]) -> str:
            if match["code"]:
                return match["code"] if in_title else f"`{match['code']}`"
            text = self._text(match, row + source.count("\n", 0, min(match.start(), 5000)))
            return text + "\n" * (match[0].count("\n") - text.count("\n"))

        return _MARKUP.sub(replacement, source)

    def _text(self, match: re.Match[str], row: int) -> str:
        if match["anchor"] or match["macro"] == "anchor":
            self._builder.anchor(row, match["anchor"] or match["target"])
            return ""
        if match["xref"]:
            text = match["xref_text"] or match["xref"]
            self._builder.link(Link(row, match["xref"], text, "page"))
            return text
        if not (macro := match["macro"]):
            return self.plain(match["bold"] or match["italic"], row)
        target, text = match["target"], match["text"].replace("\\]", "]")
        text = text.removesuffix("^").partition(",window=")[0]
        if macro in ("xref", "link"):
            self._builder.link(Link(row, target, text, "page" if macro == "xref" else "address"))
        if macro == "image":
            self._builder.link(Link(row, target, "", "image"))
        if macro in ("image", "icon"):
            return ""
        if macro == "footnote":
            return f" ({text})"
        if macro == "menu":
            return f"{target} > {text}"
        return text or (f"{macro}:{target}" if macro.startswith("http") else target)
