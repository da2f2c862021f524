"""Choosing one of a few with a single key."""

from collections.abc import Sequence

from rich.text import Text

from ustht_tui.messages import Message
from ustht_tui.tui import styled
from ustht_tui.tui.clicks import pressing
from ustht_tui.tui.dialogs.reader import Answer, Reader


class Menu(Reader):
    """Lists the `choices`, each a key and a label, in the box. Other answers appear only on the line of keys."""

    def __init__(
        self, title: Message, about: Text, choices: Sequence[tuple[str, str]], *answers: Answer
    ) -> None:
        rows = [
            pressing(key, Text.assemble((f" {key}  ", "key"), styled.line(label))) for key, label in choices
        ]
        super().__init__(title, [about, Text(), *rows], *answers)
        self._listed = {key for key, _ in choices}

    def hints(self) -> list[tuple[str, Message | str]]:
        return [(key, label) for key, label in super().hints() if key not in self._listed]
