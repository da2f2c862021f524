from pathlib import Path
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.files import lines
from ustht_tui.files.document import Document, split_lines
from ustht_tui.files.plan import FileChange

TEXT = st.lists(st.sampled_from(["\n", "\n", "\r\n", "\r", "text", "用文字", "\x0c\u2028"]), max_size=12).map(
    "".join
)
ENCODING = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])
INDEX = st.integers(-9, 9)


def ended(document):
    text = document.text
    return split_lines(text if text.endswith(("\n", "\r")) or not text else text + document.newline)


@given(TEXT, ENCODING, st.integers(1, 12), INDEX, INDEX)
def test_lines_read_like_a_list_wherever_the_blocks_end(text, encoding, block, start, end):
    document = Document(Path("x.md"), text.encode(encoding))
    with patch.object(lines, "_BLOCK_BYTES", block):
        found, expected = lines.Lines(document), ended(document)
    assert list(found) == [found[index] for index in range(-len(found), 0)] == expected
    assert found[start:end] == expected[start:end]


@given(TEXT, ENCODING, st.integers(1, 12), st.data())
def test_an_edit_leaves_every_other_byte(text, encoding, block, data):
    document = Document(Path("x.md"), f"first\n{text}last".encode(encoding))
    old = split_lines(document.text)
    at = data.draw(st.integers(0, len(old) - 2))
    with patch.object(lines, "_BLOCK_BYTES", block):
        change = FileChange(document, "text")
    change.replace(at, 1, ["新\n", "\n"])
    assert change.result() == "".join([*old[:at], "新\n\n", *old[at + 1 :]]).encode(encoding)


def test_an_invalid_byte_survives_an_edit_beside_it():
    change = FileChange(Document(Path("x.md"), b"caf\xe9 one\ntwo\n"), "text")
    change.replace(1, 1, [change.ended_lines[0]])
    assert change.result() == b"caf\xe9 one\ncaf\xe9 one\n"
