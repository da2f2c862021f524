"""Setting up the clean filter by which git leaves out a private thought that an agent filed in mdbase.

It is local settings: `filter.ustht` in the repository's config, and a line in `.git/info/attributes`. The same line
selects a merge driver. Both work without ustht, unless a private thought would then be committed.
"""

import os
import re
import shlex
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from ustht_tui.config.places import state_folder
from ustht_tui.files import disk
from ustht_tui.files.document import read_bytes
from ustht_tui.files.git import Checkout
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.store.format.layout import ATTRIBUTES
from ustht_tui.store.merging import sharing
from ustht_tui.store.store_files import FOLDER, StoreFiles

ALL_REVIEWED = "all-reviewed"  # in `.tui/`: nothing waits in a dimension file that is older than this
_SECTION = b'[filter "ustht"]'
_ATTRIBUTE = b" filter=ustht "
_DRIVER = b" merge=ustht"
_NEXT = "@ustht:next"

# For awk. It reads what git has of a file, the file, and the private folders, with `_NEXT` between them.
# It fails if a line that git lacks begins with a private thought's words.
_NONE_IS_PRIVATE = " ".join(
    [
        rf'{{ sub(/\r$/, "") }} $0 == "{_NEXT}" {{ part++; next }}',
        r'{ words = $0; if (!sub(/^[-*+] +(~~)?(\[[^]]*\] *)?/, "", words)) next }',
        r'{ sub(/ *(<!--|~~|[|(]|｜|（).*/, "", words) }',
        "part == 0 { stored[$0] }",
        "part == 1 && !($0 in stored) { added[words] }",
        "part == 2 && (words in added) { exit 1 }",
    ]
)

# Git's own union merge keeps a line that both sides added only once, which cuts an entry of several lines.
# With `--diff3` it keeps each side whole, but a day's heading twice. So that is only for sides with indented lines.
_MERGE = (
    "style=$({ diff %O %A; diff %O %B; } | grep -aq '^> [[:blank:]]' && echo --diff3); "
    "git merge-file -q --union $style %A %O %B"
)


def _command(refusal: str = "") -> str:
    """The filter, for git's shell. It starts Python only for a file in which something may wait.

    If that fails, it passes a file without new private words, and stops git with `refusal` at any other.
    """
    program = shlex.join([sys.executable, "-P", "-m", "ustht_tui.hook.clean_filter"])
    # An editor's git may not have the shell's variables.
    program = f"XDG_STATE_HOME={shlex.quote(str(state_folder().parent))} {program}"
    private = 'awk 1 "$store"/raw/*.md; awk 1 "$store"/ignored/*.md'
    evidence = f"; echo; echo {_NEXT}; ".join(['git cat-file blob ":0:$file"', 'cat "$file"', private])
    steps = [
        f'[ "$store/.tui/{ALL_REVIEWED}" -nt "$file" ] && exec cat',
        '[ -d "$store/raw" ] || [ -d .git ] || exec cat',  # a new worktree
        f'{program} "$file" 2>/dev/null && exit',
        "[ $? -lt 128 ] || exit 1",  # it was killed, and may have read its input
        f"{{ {evidence}; }} 2>/dev/null | LC_ALL=C awk {shlex.quote(_NONE_IS_PRIVATE)} && exec cat",
        f"echo {shlex.quote(refusal)} >&2",
        "exit 1",
    ]
    start = f'file=%f; store="${{file%%{FOLDER}/mdbase/*}}{FOLDER}"; '
    return start + "; ".join(steps).replace("%", "%%")


def _settings() -> dict[str, str]:
    return {
        "filter.ustht.clean": _command(say("withheld.cannot_filter")),
        "filter.ustht.smudge": "cat",  # a required filter must have one
        "filter.ustht.required": "true",  # or git stores the whole file when the filter fails
        "merge.ustht.driver": _MERGE,
    }


def set_up(store: StoreFiles) -> list[Message]:
    """Add or update the filter, if the store has a private inbox. Returns a notice when it is added.

    Where git's folder can't be written, as in a sandbox, it does nothing.
    """
    checkout = store.checkout
    if not (checkout and os.access(checkout.common_dir, os.W_OK) and _has_private_inbox(store)):
        return []
    with suppress(OSError, Refusal):
        lines = _contents(_attributes(checkout)).splitlines()
        line = _line(store, checkout)
        if (line in lines or line + _DRIVER in lines) and _SECTION in _contents(
            checkout.common_dir / "config"
        ):
            return []
        was_set_up = _remove_line(store, checkout)
        if _values_of(store, "filter") != {b"unspecified"}:  # a file has only one, and theirs may encrypt it
            return []
        if not all(_configure(checkout, "--replace-all", *setting) for setting in _settings().items()):
            return []
        if _values_of(store, "merge") == {b"union"}:
            line += _DRIVER
        # First, so that a line of the person's own overrides it.
        _write_attributes(checkout, line + b"\n" + _contents(_attributes(checkout)))
        if not was_set_up:
            return [Message("withheld.filter_added")]
    return []


def take_back(store: StoreFiles) -> None:
    """Remove the store's line, and the settings unless another store in the repository uses them."""
    checkout = store.checkout
    with suppress(OSError, Refusal):
        if checkout and _remove_line(store, checkout) and _ATTRIBUTE not in _contents(_attributes(checkout)):
            _configure(checkout, "--remove-section", "filter.ustht")
            _configure(checkout, "--remove-section", "merge.ustht")


def _has_private_inbox(store: StoreFiles) -> bool:
    if store.is_personal or sharing.level_of(store) != sharing.APPROVED:
        return False
    return sharing.is_guarded(store) or sharing.recorded_level(store) == sharing.APPROVED


def _pattern(store: StoreFiles, checkout: Checkout) -> bytes:
    """The store's dimension files, as a pattern. A character that would need quoting is matched by `?`."""
    place = os.fsencode(store.root.relative_to(checkout.top).as_posix())
    return b"/%b/mdbase/**/*.md" % re.sub(rb'[\s"\\*\[]', b"?", place)


def _line(store: StoreFiles, checkout: Checkout) -> bytes:
    """The store's line of attributes. Its checksum changes with our commands, and with the person's attributes."""
    details = store.root / "mdbase/details"
    folders = [folder for folder in (details, *details.parents) if folder.is_relative_to(checkout.top)]
    lines = [line for folder in folders for line in _contents(folder / ATTRIBUTES).splitlines()]
    filters = b"".join(line for line in lines if b"filter" in line or b"merge" in line)
    checksum = zlib.crc32(os.fsencode(_command() + _MERGE) + filters)
    return b"%b%bustht=%08x" % (_pattern(store, checkout), _ATTRIBUTE, checksum)


def _remove_line(store: StoreFiles, checkout: Checkout) -> bool:
    """Take the store's line out of the attributes, and say whether it was there."""
    lines = _contents(_attributes(checkout)).splitlines(keepends=True)
    others = [line for line in lines if not line.startswith(_pattern(store, checkout) + _ATTRIBUTE)]
    if others != lines:
        _write_attributes(checkout, b"".join(others))
    return others != lines


def _values_of(store: StoreFiles, attribute: str) -> set[bytes]:
    """The values that a git attribute has for the files of mdbase."""
    from ustht_tui.files.git_command import read_git

    names = ["mdbase/backlog.md", "mdbase/details/rules.md", *store.dimension_names()]
    found = read_git(store.root, "check-attr", attribute, "--", *names)
    return {line.rpartition(b": ")[2] for line in found.output.splitlines()}


def _configure(checkout: Checkout, *words: str) -> bool:
    from ustht_tui.files.git_command import GitPolicy, run_git

    return run_git(checkout.top, "config", "--local", *words, policy=GitPolicy(may_write=True)).ok


def _attributes(checkout: Checkout) -> Path:
    return Path(os.path.realpath(checkout.common_dir / "info/attributes"))


def _write_attributes(checkout: Checkout, contents: bytes) -> None:
    if contents:
        disk.write_state(_attributes(checkout), contents)
    else:
        disk.remove(_attributes(checkout))


def _contents(path: Path) -> bytes:
    return read_bytes(path)[0] or b""
