"""A file's lines, kept as bytes: an edit to a large file splits and decodes only the part that it looks at."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import overload

from ustht_tui.files.document import Document, split_lines
from ustht_tui.files.encoding import UTF8

_BLOCK_BYTES = 16 * 1024


class Lines(Sequence[str]):
    """A document's lines, each with its line end. A last line that lacks one gets the file's usual end."""

    def __init__(self, document: Document) -> None:
        encoding = document.encoding
        if encoding.name == UTF8.name:
            self._data = document.data[len(encoding.bom) :]
        else:
            self._data = UTF8.encode(document.text)
        self.open_ended = bool(self._data) and not self._data.endswith((b"\n", b"\r"))
        if self.open_ended:
            self._data += document.newline.encode()
        self._first_lines = [0]  # of each block, and of the end
        self._first_bytes = [0]
        self._starts: dict[int, list[int]] = {}  # the offset of each line, in the blocks that were needed
        self._cut_into_blocks()

    def _cut_into_blocks(self) -> None:
        """Note where each block of whole lines begins, by counting line ends."""
        start = 0
        while start < len(self._data):
            end = self._data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(self._data)
            count = self._data.count(b"\n", start, end)
            if self._data.find(b"\r", start, end) >= 0:
                count += self._data.count(b"\r", start, end) - self._data.count(b"\r\n", start, end)
            self._first_lines.append(self._first_lines[-1] + count)
            self._first_bytes.append(end)
            start = end

    def __len__(self) -> int:
        return self._first_lines[-1]

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> list[str]: ...
    def __getitem__(self, at: int | slice) -> str | list[str]:
        wanted = range(len(self))[at]
        if isinstance(wanted, int):
            return UTF8.decode(self.encoded(wanted, wanted + 1))
        assert wanted.step == 1
        return split_lines(UTF8.decode(self.encoded(wanted.start, wanted.stop)))

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])

    def encoded(self, start: int, end: int) -> bytes:
        """These lines in UTF-8, whatever the file's encoding."""
        if start >= end:
            return b""
        return self._data[self._offset(start) : self._offset(end)]

    def _offset(self, line: int) -> int:
        """The position of a line's first byte."""
        if line >= len(self):
            return len(self._data)
        block = bisect_right(self._first_lines, line) - 1
        if block not in self._starts:
            start, end = self._first_bytes[block : block + 2]
            lines = self._data[start:end].splitlines(keepends=True)  # unlike text, only at CR and LF
            self._starts[block] = list(accumulate(map(len, lines), initial=start))
        return self._starts[block][line - self._first_lines[block]]
