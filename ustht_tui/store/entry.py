"""An entry: one thought, as a span of lines in a file.

A thought is pending in the inbox (`raw/`) until it is approved into mdbase, or ignored. Its `shape` is its scope
(paths and a last day) and, if it was restated, its original words.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.messages import Message, Problem
from ustht_tui.store.format import stamps
from ustht_tui.store.format.shape import PLAIN, Shape

MAX_THOUGHT_BYTES = 64 * 1024
UNDATED = "undated"

# `sorted` is a line in a processed raw file: the record of a thought that went to mdbase.
Status = Literal["pending", "sorted", "active", "deprecated", "superseded", "ignored"]
Key = tuple[str | None, str]
LineKey = tuple[str | None, str | None, str, str | None]


class Block:
    """A run of lines that is parsed as one. Entries count from its start, so it can move without them."""

    __slots__ = ("name", "path", "start", "store_folder")

    def __init__(self, path: Path, name: str, start: int = 0) -> None:
        self.path = path
        self.name = name  # the file's path inside the store
        self.start = start
        self.store_folder = str(path)[: -len(name)]


class Marks(NamedTuple):
    """What only some entries have."""

    source: str | None = None  # the file it was imported from
    retired: str | None = None  # when it was deprecated or superseded; "" if that isn't said
    superseded_by: str | None = None
    state: str | None = None  # in the backlog: pending, doing or done
    done: str | None = None
    reason: str | None = None  # why it was ignored
    until: str | None = None  # the end of the interval in which it was ignored
    warning: Message | None = None
    overruled: bool = False  # reads as in force, but a merge left another copy that was decided otherwise
    late: bool = False  # written to a file just as it was replaced, and not rescued yet
    shape: Shape = PLAIN


NO_MARKS = Marks()


class Entry:
    """A thought in one file. `offset` and `length` are its lines, counted from the start of its block."""

    __slots__ = (
        "block",
        "date",
        "dimension",
        "folded",
        "length",
        "marks",
        "offset",
        "status",
        "text",
        "time",
    )

    def __init__(
        self,
        text: str,
        date: str | None,
        time: str | None,
        dimension: str | None,
        status: Status,
        block: Block,
        offset: int = 0,
        length: int = 1,
        marks: Marks = NO_MARKS,
    ) -> None:
        self.text = text
        self.date = date
        self.time = time
        self.dimension = dimension  # outside mdbase, the agent's suggestion
        self.status: Status = status
        self.block = block
        self.offset = offset
        self.length = length
        self.marks = marks
        self.folded = ""  # its text as `filtering` compares it, cached there

    @property
    def id(self) -> str:
        """The hash of its date and wording. Repeats share it; `lookup.Ids` tells those apart."""
        return make_id(self.date, self.text)

    @property
    def key(self) -> Key:
        """Its date and wording, which are the same for a thought wherever it is."""
        return (self.date, self.text)

    @property
    def line_key(self) -> LineKey:
        """What a raw line says, however it is spelled."""
        return (self.date, self.time, self.text, self.dimension)

    @property
    def shape(self) -> Shape:
        return self.marks.shape

    @property
    def original_text(self) -> str:
        return self.marks.shape.original or self.text

    @property
    def wordings(self) -> tuple[str, ...]:
        """Its text, and the original if it was restated."""
        if self.shape.original:
            return (self.text, self.shape.original)
        return (self.text,)

    @property
    def all_text(self) -> str:
        """Everything of it that a search may find, or that may hide a secret."""
        shape = self.marks.shape
        if shape is PLAIN:
            return self.text
        patterns = (guard.pattern for guard in shape.guards)
        return "\n".join((*self.wordings, *shape.paths, *patterns, *shape.keywords))

    @property
    def path(self) -> Path:
        return self.block.path

    @property
    def store_folder(self) -> str:
        """What tells it from the same thought in the other store."""
        return self.block.store_folder

    @property
    def start(self) -> int:
        return self.block.start + self.offset

    @property
    def line(self) -> int:
        return self.start + 1

    @property
    def in_mdbase(self) -> bool:
        return self.status in ("active", "deprecated", "superseded")

    @property
    def in_force(self) -> bool:
        """Whether it is in mdbase, and neither struck out, done nor expired."""
        marks = self.marks
        return (
            self.status == "active" and marks.state != "done" and not (marks.shape.until and self.is_expired)
        )

    @property
    def is_expired(self) -> bool:
        """Whether it is active but past its last day, for the person to renew or drop. No file changes on expiry."""
        until = self.marks.shape.until
        return bool(
            until and self.status == "active" and self.marks.state != "done" and until < stamps.today()
        )

    @property
    def is_retired(self) -> bool:
        return self.status in ("deprecated", "superseded")

    @property
    def is_current(self) -> bool:
        """Whether it is pending or in force."""
        return self.status == "pending" or self.in_force

    def __repr__(self) -> str:
        return f"<Entry {self.status} {self.block.name}:{self.line} {self.text!r}>"


def make_id(date: str | None, text: str) -> str:
    import hashlib  # loads OpenSSL, which `status` can do without

    return hashlib.sha256(f"{date or ''}\n{text}".encode()).hexdigest()[:8]


def too_long(text: str) -> bool:
    """Whether a text is over the limit in UTF-8. A short one isn't encoded to find out."""
    return len(text) > MAX_THOUGHT_BYTES // 4 and len(text.encode()) > MAX_THOUGHT_BYTES


def warnings_of(entries: Iterable[Entry]) -> list[Problem]:
    return [Problem("warning", e.marks.warning, e.path, e.line) for e in entries if e.marks.warning]
