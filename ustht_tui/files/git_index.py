"""The one change that ustht makes to the index of the person's repository. It stages nothing."""

from collections.abc import Sequence
from pathlib import Path

from ustht_tui.files.git_command import GitPolicy, read_git, run_git


def clear_file_times(top: Path, paths: Sequence[str]) -> bool:
    """Clear the size and times that the index has for these files, so that git compares their contents.

    Returns whether that worked. Entries that are unmerged or have a flag stay, since the flag would be lost.
    """
    if not paths:
        return True
    # A file that is only intended to be added has no line ends yet.
    intended = {path for facts, path in _listed(top, paths, "--eol") if facts.startswith(b"i/none")}
    entries = [
        b"%b\t%b\0" % (facts.removeprefix(b"H "), path)
        for facts, path in _listed(top, paths, "-v", "--stage")
        if facts.startswith(b"H ") and path not in intended
    ]
    if not entries:
        return True
    writing = GitPolicy(may_write=True)
    return run_git(top, "update-index", "-z", "--index-info", policy=writing, given=b"".join(entries)).ok


def _listed(top: Path, paths: Sequence[str], *flags: str) -> list[tuple[bytes, bytes]]:
    """What `git ls-files` says of each file with these flags, and its path."""
    output = read_git(top, "--literal-pathspecs", "ls-files", "-z", *flags, "--", *paths).output
    rows = (row.partition(b"\t") for row in output.split(b"\0") if row)
    return [(facts, path) for facts, _, path in rows]
