"""Which lines of a file are headings to the tools that read it, and which hold a secret."""

import re
from collections.abc import Sequence

from ustht_tui.text.markdown import HEADING
from ustht_tui.text.secrets import find_secrets


def spaced_heading(line: str) -> re.Match[str] | None:
    """Other tools read these files too, and to them `##Fix` is no heading."""
    match = HEADING.match(line)
    return match if match and match.start(2) > match.end(1) else None


def secret_lines(lines: Sequence[str]) -> list[int]:
    """Where secrets start, counting from 1."""
    text = "\n".join(lines)
    return sorted({text.count("\n", 0, secret.start) + 1 for secret in find_secrets(text)})
