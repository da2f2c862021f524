"""What a text area shows in place of secrets, invisible text and escapes, and the way back."""

import re
from collections.abc import Iterable
from itertools import count

from ustht_tui.text.display import unsafe_characters, unveiled
from ustht_tui.text.invisible import find_invisible
from ustht_tui.text.secrets import find_secrets

_PRIVATE_USE = 0xF0000


class StandIns:
    """A stand-in that is left whole is saved as what it stands for; deleting it deletes that."""

    def __init__(self, *, reveal: bool) -> None:
        self._reveal = reveal
        self._meant: dict[str, str] = {}

    def shown(self, text: str) -> str:
        if not self._reveal:
            text = self._replace(text, [(start, end, "••••••") for start, end, _ in find_secrets(text)])
        runs = [(start, end, unveiled(text[start:end])[1:-1]) for start, end in find_invisible(text)]
        text = self._replace(text, runs)
        for character in unsafe_characters(text):  # a text area would send these to the terminal
            stand_in = chr(_PRIVATE_USE + ord(character))
            self._meant[stand_in], text = character, text.replace(character, stand_in)
        return text

    def meant(self, text: str) -> str:
        if not self._meant:
            return text
        return re.sub("|".join(map(re.escape, self._meant)), lambda match: self._meant[match[0]], text)

    def _replace(self, text: str, spans: Iterable[tuple[int, int, str]]) -> str:
        pieces, done = [], 0
        for start, end, label in spans:
            hidden = text[start:end]
            names = (f"⟦{label}{f' {number}' if number > 1 else ''}⟧" for number in count(1))
            name = next(n for n in names if n not in text and self._meant.get(n, hidden) == hidden)
            self._meant[name] = hidden
            pieces += [text[done:start], name]
            done = end
        return "".join(pieces) + text[done:]
