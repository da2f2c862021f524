"""Which lines of a markdown file are code, and which hold a secret."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ustht_tui.text.secrets import find_secrets

_FENCE = re.compile(r"\s{0,8}(`{3,}|~{3,})\s*([^`\s]*)[^`]*$")


class Fence(NamedTuple):
    start: int
    stop: int
    language: str


def fences(lines: Sequence[str]) -> list[Fence]:
    """A fence that is never closed is no fence, so that it can't hide the rest of a file."""
    found, opened = [], None
    for number, line in enumerate(lines):
        if ("```" in line or "~~~" in line) and (match := _FENCE.match(line)):
            if opened is None:
                opened = (number, match[1], match[2].lower())
            elif match[1].startswith(opened[1]) and not match[2]:
                found.append(Fence(opened[0], number + 1, opened[2]))
                opened = None
    return found


def code_lines(lines: Sequence[str]) -> set[int]:
    return {number for fence in fences(lines) for number in range(fence.start, fence.stop)}


def prose(lines: Sequence[str], start: int = 0, stop: int | None = None) -> Iterator[tuple[int, str]]:
    """Numbered lines outside code blocks."""
    part = lines[start:stop]
    code = code_lines(part)
    return ((start + number, line) for number, line in enumerate(part) if number not in code)


def secret_lines(lines: Sequence[str]) -> list[int]:
    """Where secrets start, counting from 1."""
    text = "\n".join(lines)
    return sorted({text.count("\n", 0, secret.start) + 1 for secret in find_secrets(text)})
