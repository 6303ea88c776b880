"""Telling what language a doc or a question is in, as far as translations need it."""

import re

# Any other language counts as LATIN or as OTHER, by its script.
ENGLISH, CHINESE, TRADITIONAL, JAPANESE, KOREAN = "en", "zh", "zh-hant", "ja", "ko"
LATIN, OTHER = "latin", "other"

_ENGLISH_WORDS = {
    "the", "of", "and", "to", "is", "are", "that", "with", "this", "you", "your", "it", "be",
    "can", "from", "by", "if", "when", "not", "how", "what",
}  # fmt: skip
_ONLY_LETTERS = bytes(byte if 97 <= byte <= 122 else 32 for byte in range(256))
_LETTERS_PER_CHARACTER = 12  # English letters that one Chinese character outweighs
_FEWEST_WORDS_TO_JUDGE = 12


def language_of(text: str) -> str:
    """Chinese and its neighbours borrow many English words, so a little of them goes a long way."""
    words = (
        "".join(text.split("`")[::2])
        .lower()
        .encode(errors="replace")
        .translate(_ONLY_LETTERS)
        .decode()
        .split()
    )
    if not text.isascii() and (language := _by_script(text, sum(map(len, words)))):
        return language
    if len(words) < _FEWEST_WORDS_TO_JUDGE:
        return ENGLISH if text.isascii() or not re.search("[À-ÖØ-öø-ɏḀ-ỿ]", text) else LATIN
    english = sum(word in _ENGLISH_WORDS for word in words)
    return ENGLISH if english >= 0.06 * len(words) else LATIN


def _by_script(text: str, latin_letters: int) -> str | None:
    # These are counted by their UTF-8 lead bytes, which is far quicker than any regex.
    data = text.encode(errors="replace")
    han = len(data) - len(data.translate(None, bytes(range(0xE4, 0xEA))))
    kana = data.count(b"\xe3\x81") + data.count(b"\xe3\x82") + data.count(b"\xe3\x83")
    hangul = len(data) - len(data.translate(None, bytes(range(0xEA, 0xEE))))
    others = len(data) - len(data.translate(None, bytes(range(0xCE, 0xE1))))
    others += data.count(b"\xe1\x9e")  # Khmer
    if (han + kana + hangul) * _LETTERS_PER_CHARACTER < max(1, latin_letters):
        return OTHER if 3 * others > latin_letters else None
    if hangul > han:
        return KOREAN
    if 4 * kana > han:
        return JAPANESE
    # Simplified Chinese keeps within GB2312, and about a third of Traditional does not.
    chinese = re.sub("[^一-鿿]+", "", text)
    return TRADITIONAL if chinese.encode("gb2312", "replace").count(b"?") > 0.1 * han else CHINESE
