"""A token estimate that holds for Chinese, English and code, without loading a tokenizer."""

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

# Fitted to DeepSeek's tokenizer by least squares; see benchmarks/fit_tokens.py.
TOKENS_PER_PATTERN = {
    b"C": 0.62, b"o": 1.0, b"a": 0.1, b"A": 0.5, b"0": 0.5, b".": 0.6, b"\n": 0.5, b" a": 0.5,
}  # fmt: skip


def byte_classes(text: str) -> bytes:
    return text.encode(errors="replace").translate(_CLASSES)


def count_tokens(text: str) -> int:
    count = byte_classes(text).count
    return round(sum([count(pattern) * tokens for pattern, tokens in TOKENS_PER_PATTERN.items()]))


def clip(text: str, budget: int) -> str:
    """The longest start of `text` that fits `budget` tokens, not ending inside an English word."""
    if count_tokens(text) <= budget:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if count_tokens(text[:middle]) <= budget:
            fits = middle
        else:
            too_long = middle
    space = text.rfind(" ", max(0, fits - 20), fits + 1)
    return text[: space if space > 0 and text[space : fits + 1].isascii() else fits]


def shorten(text: str, budget: int) -> str:
    """`text`, or as much of it as fits with an ellipsis."""
    return text if count_tokens(text) <= budget else clip(text, budget - 1).rstrip() + "…"
