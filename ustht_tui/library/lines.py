"""Which lines of a file are headings to the tools that read it."""

import re

from ustht_tui.text.markdown import HEADING


def spaced_heading(line: str) -> re.Match[str] | None:
    """Match a heading that has a space after its `#`s. To the other tools that read these files, `##Fix` is none."""
    match = HEADING.match(line)
    return match if match and match.start(2) > match.end(1) else None
