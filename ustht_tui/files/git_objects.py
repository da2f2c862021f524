"""Reading files as git has stored them."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from ustht_tui.files.git_command import read_git


def read_objects(top: Path, names: Sequence[str]) -> dict[str, bytes]:
    """The contents of those objects that exist. A name is an object's id, or `COMMIT:PATH`."""
    names = [name for name in dict.fromkeys(names) if "\n" not in name]
    answers = io.BytesIO(_ask(top, "--batch=%(objectsize)", names))
    found = {}
    for name in names:
        size = answers.readline().strip()
        if size.isdigit():
            found[name] = answers.read(int(size) + 1)[:-1]
    return found


def object_ids(top: Path, names: Sequence[str]) -> dict[str, str]:
    """The id of each `COMMIT:PATH` that exists."""
    names = [name for name in dict.fromkeys(names) if "\n" not in name]
    answers = _ask(top, "--batch-check=%(objectname)", names).split(b"\n")
    return {name: answer.decode() for name, answer in zip(names, answers, strict=False) if answer.isalnum()}


def files_in_tree(top: Path, tree: str) -> dict[str, str]:
    """The id of each regular file below a tree, by its path there."""
    found = {}
    for line in os.fsdecode(read_git(top, "ls-tree", "-r", "-z", "--full-tree", tree).output).split("\0"):
        facts, _, path = line.partition("\t")
        if facts.startswith("100"):
            found[path] = facts.split()[2]
    return found


def _ask(top: Path, flag: str, names: Sequence[str]) -> bytes:
    """The output of `git cat-file` with a batch flag, for these names."""
    if not names:
        return b""
    return read_git(top, "cat-file", flag, given=os.fsencode("".join(f"{name}\n" for name in names))).output
