"""Telling how a file's bytes spell its text, so that it can be written back the same way.

A *stray* is a byte that isn't valid UTF-8. In text it stands as a lone surrogate. Libraries misjudge UTF-8 that has
one, so chardet is asked only about bytes that pass for Chinese.
"""

import codecs
import re
from typing import NamedTuple

from ustht_tui.text.patterns import regex

NAMES = ("utf-8", "utf-16-le", "utf-16-be", "gb18030")
_STRAY = regex("[\udc80-\udcff]")
_STRAY_RUN = regex("(?:[\udc80-\udcff].?){4}")  # too dense for accents: another script's encoding
_LAST_EVERYDAY_ROW = 0xD7  # of GB 2312; the rarer characters after it look like pairs of accented letters
_ALIKE = ("gb18030", "cp949", "euc_jp")  # Korean and Japanese bytes can pass for Chinese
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
        if not has_nul and encoding.name != "gb18030":
            return text, encoding, None
        if not has_nul and _reads_as_chinese(text, data):
            from chardet import detect  # slow to import, and few files need it

            guess = detect(data, max_bytes=len(data), include_encodings=_ALIKE, no_match_encoding="gb18030")
            if guess["encoding"] == "GB18030" or guess["confidence"] < 0.15:  # a few characters say nothing
                return text, encoding, None
            return UTF8.decode(data), Encoding(certain=False), first_stray(UTF8.decode(data))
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
    """Whether bytes that decode as GB18030, as almost any do, give everyday characters and little valid UTF-8."""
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
    """Replace invalid bytes by what they mean in Windows-1252, which is usually right and loses nothing."""

    def as_windows(match: re.Match[str]) -> str:
        byte = bytes([ord(match[0]) - 0xDC00])
        return byte.decode("cp1252", "ignore") or byte.decode("latin-1")

    return text if first_stray(text) is None else _STRAY.sub(as_windows, text)
