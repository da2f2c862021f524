"""One thing that an agent loads, or passes over, and why."""

from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.text.tokens import estimate_tokens

When = Literal["start", "on-demand", "never"]
Part = Literal["instructions", "import", "rule", "memory", "skill", "brief"]
EARLIEST_FIRST: tuple[When, ...] = ("start", "on-demand", "never")


class Row(NamedTuple):
    """A file, when the agent loads it, and what it gets of it."""

    path: Path
    kind: Part
    loaded: When
    reason: Message
    text: str = ""  # as the agent sees it, or would
    lost: str = ""  # what a limit cuts off its end
    cut_line: int | None = None  # the first line of the file that doesn't arrive whole
    name: str = ""  # a skill's
    imported_by: Path | None = None  # the instruction file whose imports lead here
    hidden_by: Path | None = None  # the file that is loaded instead, where that may surprise the person

    @property
    def tokens(self) -> int:
        return 0 if self.loaded == "never" else estimate_tokens(self.text)
