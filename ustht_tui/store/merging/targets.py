"""Which file of `raw/` or `ignored/` takes a new line.

In a git checkout it is a file that git doesn't track, under a name that no other clone or branch has. A line in a
tracked file would be staged whatever is ignored, and would block a pull. Under a shared name, a pull would either
stop at the file or, if it is ignored, overwrite it without a word.
"""

import os
import zlib
from itertools import count

from ustht_tui.files.document import signature_of
from ustht_tui.files.git import Checkout
from ustht_tui.store.format import raw
from ustht_tui.store.merging.conflicts import markers_in
from ustht_tui.store.store_files import StoreFiles

_FIRST_NUMBER = 100_000_000  # nine digits, which sets these names apart from `-u2`
_NUMBERS = 800_000_000
_SEED = os.urandom(8)
_NUMBERED = {
    raw.OURS: "raw/{day}-u{number}.md",
    raw.RECORD: "raw/{day}-{number}-sorted.md",
    raw.IGNORED: "ignored/{day}-{number}.md",
}
_PLAIN = {
    raw.OURS: "raw/{day}-u.md",
    raw.RECORD: "raw/{day}-sorted.md",
    raw.IGNORED: "ignored/{day}.md",
}


def shared_name(store: StoreFiles, day: str, role: int) -> str:
    """The day's usual file for this role. If that is our inbox file and can't take lines, the next numbered one."""
    name = _PLAIN[role].format(day=day)
    numbers = count(2)
    while role == raw.OURS and name in store.files and not _takes_lines(store, name):
        name = _NUMBERED[role].format(day=day, number=next(numbers))
    return name


def own_name(store: StoreFiles, checkout: Checkout, day: str, role: int) -> str:
    """A file of the day that only this checkout has. It may not exist yet."""
    for name in store.names_on(day, role):
        number = raw.read_name(name).number
        is_ours = number >= _FIRST_NUMBER and name == _NUMBERED[role].format(day=day, number=number)
        if is_ours and _takes_lines(store, name) and not checkout.may_track(store.root / name):
            return name
    names = (_NUMBERED[role].format(day=day, number=number) for number in count(_new_number(checkout)))
    return next(name for name in names if name not in store.files)


def _new_number(checkout: Checkout) -> int:
    """A number for a new file: random, but the same for a preview and its change, until git stages or checks out."""
    position = (checkout.git_dir, signature_of(checkout.git_dir / "index"))
    return _FIRST_NUMBER + zlib.crc32(_SEED + ascii(position).encode()) % _NUMBERS


def _takes_lines(store: StoreFiles, name: str) -> bool:
    """Whether lines can be appended to an existing file: it is readable, has no conflict and isn't processed."""
    if raw.read_name(name).role == raw.OURS and store.is_processed(name):
        return False
    document = store.document(name)
    return not (document.problems() or markers_in(document))
