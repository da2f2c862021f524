"""Telling how a file's bytes spell its text, so that it can be written back the same way.

charset_normalizer (3.5) can't do this: it finds no encoding for UTF-8 that is cut in mid-character or has one
stray byte, and takes Shift JIS, which must never be rewritten, for UTF-16.

A *stray* is a byte that isn't valid UTF-8. In text it stands as a lone surrogate.
"""

import codecs
import re
from typing import NamedTuple

from ustht_tui.text.patterns import regex

NAMES = ("utf-8", "utf-16-le", "utf-16-be", "gb18030")
_STRAY = regex("[\udc80-\udcff]")
_STRAY_RUN = regex("(?:[\udc80-\udcff].?){4}")  # too dense for accents: another script's encoding
_LAST_EVERYDAY_ROW = 0xD7  # of GB 2312; the rarer characters after it look like pairs of accented letters
_BOMS = ((codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


class Encoding(NamedTuple):
    """How a file's bytes spell its text. Where that isn't `certain`, the file is never rewritten."""

    name: str = "utf-8"
    bom: bytes = b""
    certain: bool = True

    def decode(self, data: bytes) -> str:
        """Turn a file's bytes into text. Invalid UTF-8 bytes become lone surrogates, which `encode` turns back."""
        return data[len(self.bom) :].decode(self.name, self._errors)

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.name, self._errors)

    @property
    def _errors(self) -> str:
        return "surrogateescape" if self.name == "utf-8" else "strict"


UTF8 = Encoding()


def decode(data: bytes) -> tuple[str, Encoding, int | None]:
    """Return a file's text, its encoding, and the position of its first invalid byte if it has one.

    It never fails, and encoding the text again gives the same bytes.
    """
    for encoding in _candidates(data):
        try:
            text = data[len(encoding.bom) :].decode(encoding.name)
        except UnicodeDecodeError:
            continue
        has_nul = b"\0" in data and "\0" in text  # bytes are much quicker to search
        if not has_nul and (encoding.name != "gb18030" or _reads_as_chinese(text, data)):
            return text, encoding, None
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    text = Encoding(bom=bom).decode(data)
    certain = "\0" not in text and not _STRAY_RUN.search(text)
    return text, Encoding(bom=bom, certain=certain), first_stray(text)


def _candidates(data: bytes) -> list[Encoding]:
    """The encodings worth trying, going by the byte order mark and by where NUL bytes stand."""
    for bom, name in _BOMS:
        if data.startswith(bom):
            return [Encoding(name, bom)]
    if b"\0" not in data:
        return [UTF8, Encoding("gb18030")]
    even = data[0::2].count(0)
    odd = data[1::2].count(0)
    is_mostly_ascii = max(even, odd) * 8 > len(data)
    if not is_mostly_ascii:
        return []
    return [Encoding("utf-16-le" if odd > even else "utf-16-be")]


def _reads_as_chinese(text: str, data: bytes) -> bool:
    """Whether bytes that decode as GB18030 are really that.

    Almost any bytes do, so it asks for everyday characters and little valid UTF-8.
    """
    ascii_count = len(text.encode("ascii", "ignore"))
    rows = text.encode("gb2312", "ignore").translate(None, bytes(range(128)))[::2]
    everyday = sum(row <= _LAST_EVERYDAY_ROW for row in rows)
    as_utf8 = UTF8.decode(data)
    strays = len(_STRAY.findall(as_utf8))
    valid = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - strays
    return everyday >= 0.7 * (len(text) - ascii_count) and strays >= valid and text.encode("gb18030") == data


def first_stray(text: str) -> int | None:
    """The position of the first character that stands for an invalid byte, or None."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return None


def without_strays(text: str) -> str:
    """Replace invalid bytes by what they mean in Windows-1252.

    That is usually right, and unlike U+FFFD loses nothing.
    """

    def as_windows(match: re.Match[str]) -> str:
        byte = bytes([ord(match[0]) - 0xDC00])
        return byte.decode("cp1252", "ignore") or byte.decode("latin-1")

    return text if first_stray(text) is None else _STRAY.sub(as_windows, text)
