"""What a text area shows in place of secrets, invisible text and escapes, and the way back."""

import re
from collections.abc import Iterable

from ustht_tui.text.display import unsafe_characters, unveiled
from ustht_tui.text.invisible import find_invisible
from ustht_tui.text.secrets import HIDDEN, find_secrets

_PRIVATE_USE = 0xF0000  # the first code point of a plane in which Unicode assigns nothing


class StandIns:
    """Replaces what a text area mustn't show with placeholders, and puts it back on saving.

    A placeholder that is left whole is saved as what it stands for; deleting it deletes that.
    """

    def __init__(self, *, reveal: bool) -> None:
        self._reveal = reveal
        self._meant: dict[str, str] = {}  # what each placeholder stands for

    def shown(self, text: str) -> str:
        """The text with placeholders for its secrets, invisible runs and control characters."""
        if not self._reveal:
            text = self._replace(text, [(start, end, HIDDEN) for start, end, _ in find_secrets(text)])
        # `unveiled` puts brackets around its label, and so does `_replace`.
        runs = [(start, end, unveiled(text[start:end])[1:-1]) for start, end in find_invisible(text)]
        text = self._replace(text, runs)
        for character in unsafe_characters(text):  # a text area would send these to the terminal
            stand_in = chr(_PRIVATE_USE + ord(character))
            self._meant[stand_in] = character
            text = text.replace(character, stand_in)
        return text

    def meant(self, text: str) -> str:
        """The text with each placeholder replaced by what it stands for."""
        if not self._meant:
            return text
        return re.sub("|".join(map(re.escape, self._meant)), lambda match: self._meant[match[0]], text)

    def _replace(self, text: str, spans: Iterable[tuple[int, int, str]]) -> str:
        """Put a placeholder in place of each span, given as its start, end and label."""
        pieces = []
        done = 0
        for start, end, label in spans:
            hidden = text[start:end]
            placeholder = self._placeholder(label, hidden, text)
            self._meant[placeholder] = hidden
            pieces += [text[done:start], placeholder]
            done = end
        return "".join(pieces) + text[done:]

    def _placeholder(self, label: str, hidden: str, text: str) -> str:
        """`⟦label⟧`, numbered if the text holds that already, or it stands for something else."""
        placeholder = f"⟦{label}⟧"
        number = 1
        while placeholder in text or self._meant.get(placeholder, hidden) != hidden:
            number += 1
            placeholder = f"⟦{label} {number}⟧"
        return placeholder
