"""The gate before a likely secret or invisible text reaches a place that agents read."""

from collections.abc import Iterable

from ustht_tui.messages import Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret, is_withheld


class NeedsConsent(Refusal):
    """A refusal that consent would lift. The shell asks for `--yes`; the app shows `entries` and asks."""

    def __init__(self, code: str, entries: list[Entry]) -> None:
        first = entries[0]
        hidden = hidden_part(first.all_text)
        if not hidden:
            super().__init__(code, id=first.id)
        elif has_secret(first.all_text):
            super().__init__("invisible.needs_yes_with_secret", id=first.id, hidden=hidden)
        else:
            super().__init__("invisible.needs_yes", id=first.id, hidden=hidden)
        self.entries = entries


def require_consent(entries: Iterable[Entry], *, given: bool, code: str = "cli.secret_needs_yes") -> None:
    """Raise NeedsConsent if an entry holds a likely secret or invisible text, unless consent was `given`."""
    if given:
        return
    risky = [entry for entry in entries if is_withheld(entry.all_text)]
    if risky:
        raise NeedsConsent(code, risky)
