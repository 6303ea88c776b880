"""A token estimate that holds for Chinese, English and code, without loading a tokenizer."""

from operator import mul

# Each UTF-8 byte stands for its class, so that counting never leaves C:
# (a)lower, (A)upper, (0)digit, (.)punctuation, (C)JK lead byte, (o)ther lead byte, (-)trail byte.
_CLASSES = bytes(
    ord(
        "\n" if byte == 10
        else " " if byte <= 32
        else "a" if 97 <= byte <= 122
        else "A" if 65 <= byte <= 90
        else "0" if 48 <= byte <= 57
        else "." if byte < 0x80
        else "-" if byte < 0xC0
        else "C" if 0xE4 <= byte <= 0xE9
        else "o"
    )
    for byte in range(256)
)  # fmt: skip

# Fitted to DeepSeek's tokenizer by benchmarks/fitting/tokens.py, in the order of `features`. They
# are whole numbers because Python's versions add floats differently.
CENTITOKENS_PER_FEATURE = (60, 47, 61, 74, 6, 23, 76, 166, 82, 11, 1, 18, 48, 134)
_LETTERS, _DIGITS, _PUNCTUATION, _SPACES = (
    bytes(ord("x" if byte in members else " ") for byte in range(256))
    for members in (b"aA", b"0", b".", b" ")
)


def features(text: str) -> tuple[int, ...]:
    classes = b" " + text.encode(errors="replace").translate(_CLASSES)
    count = classes.count
    return (
        count(b"C"),
        0 if text.isascii() else _rare_characters(text),
        count(b"o"),
        classes.translate(_LETTERS).count(b" x"),  # words
        count(b"a"),
        count(b"A"),
        count(b"aA"),
        classes.translate(_DIGITS).count(b" x"),
        classes.translate(_PUNCTUATION).count(b" x"),
        count(b"."),
        count(b"0"),
        count(b"\n"),
        classes.translate(_SPACES).count(b" xx"),  # indents, and the padding of aligned tables
        count(b" C"),
    )


def _rare_characters(text: str) -> int:
    return text.encode("gb2312", "replace").count(b"?") - text.count("?")


def count_tokens(text: str) -> int:
    return (sum(map(mul, features(text), CENTITOKENS_PER_FEATURE, strict=True)) + 50) // 100


def clip(text: str, budget: int) -> str:
    """The longest start of `text` that fits `budget` tokens, not ending inside an English word."""
    if (size := count_tokens(text)) <= budget:
        return text
    # Tokens are spread evenly enough for a guess by proportion to close in within a few rounds.
    fits, fitting_size, too_long = 0, 0, len(text)
    while too_long - fits > 1 and fitting_size < budget:
        guess = fits + (too_long - fits) * (budget - fitting_size) // (size - fitting_size)
        margin = 1 + (too_long - fits) // 16  # or it could creep
        guess = min(max(guess, fits + margin), too_long - margin)
        if (found := count_tokens(text[:guess])) <= budget:
            fits, fitting_size = guess, found
        else:
            too_long, size = guess, found
    return _at_word_end(text, fits)


def shorten(text: str, budget: int) -> str:
    """`text`, or about as much of it as fits with an ellipsis."""
    while (size := count_tokens(text)) > budget and len(text) > 1:
        end = min(len(text) - 2, len(text) * (budget - 1) // size)
        text = _at_word_end(text, end).rstrip() + "…"
    return text


def _at_word_end(text: str, end: int) -> str:
    space = text.rfind(" ", max(0, end - 20), end + 1)
    return text[: space if space > 0 and text[space : end + 1].isascii() else max(0, end)]
