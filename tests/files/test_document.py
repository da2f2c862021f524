import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.files.document import MAX_FILE_BYTES, Document, read_document
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Message, Refusal

PATH = Path("a.md")
TEXT = "# 规则\n\n- 按钮圆角 8px\n- Use tabs\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"]
ANY_FILE = st.binary() | st.builds(str.encode, st.text(), st.sampled_from(ENCODINGS))


@given(ANY_FILE)
def test_reading_then_writing_gives_the_same_bytes(data):
    assert FileChange(Document(PATH, data), "text").result() == data


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_edit_keeps_the_encoding_and_line_ends(encoding, newline):
    document = Document(PATH, TEXT.replace("\n", newline).encode(encoding))
    assert (document.lines(), document.problems()) == (TEXT.splitlines(), [])
    change = FileChange(document, "text")
    change.append(["- 新的"])
    assert change.result() == f"{TEXT}- 新的\n".replace("\n", newline).encode(encoding)


def test_mixed_line_ends_a_stray_byte_and_an_open_end_stay():
    document = Document(PATH, b"one\r\ntwo\ncaf\xe9\r\nlast")
    change = FileChange(document, "text")
    change.replace(1, 1, ["2"])
    assert change.result() == b"one\r\n2\ncaf\xe9\r\nlast"
    assert [(problem.message.code, problem.line) for problem in document.problems()] == [
        ("files.stray_byte", 3)
    ]


def test_accented_letters_are_not_taken_for_chinese():
    assert Document(PATH, "- Sem migração".encode("cp1252")).encoding.name == "utf-8"


@pytest.mark.parametrize(
    "data",
    [
        "- ボタンは青にしない".encode("shift_jis"),
        "- Только табуляция".encode("cp1251"),
        b"\x89PNG\0\0\0\rIHDR\x80\x81\x82\x83\xff",
    ],
)
def test_a_file_of_unknown_encoding_is_never_rewritten(data):
    document = Document(PATH, data)
    assert [problem.message.code for problem in document.problems()] == ["files.undecodable"]
    with pytest.raises(Refusal, match="left alone"):
        Plan(Message("files.some_change")).edit(document)


def test_a_fifo_is_never_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.md")
    with pytest.raises(Refusal, match="regular file"):
        read_document(tmp_path / "pipe.md")


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "big.md").touch()
    os.truncate(tmp_path / "big.md", MAX_FILE_BYTES + 1)
    with pytest.raises(Refusal, match="32 MiB"):
        read_document(tmp_path / "big.md")
