"""Finding the verdicts that a rebase undid, though nobody had decided so.

After a merge, a commit may remove an old copy of a line. If a teammate then brings that version back on purpose, a
rebase replays the removal on their new line.
"""

from ustht_tui.files.reflog import Rebase
from ustht_tui.review.mdbase.committed import Committed
from ustht_tui.review.mdbase.versions import Delta, Version
from ustht_tui.store.merging.trail import fingerprint
from ustht_tui.store.store_files import StoreFiles


def undone_by(rebase: Rebase, committed: Committed, store: StoreFiles) -> Delta:
    """The current versions that a rebase brought and then removed, and the outdated ones that it left instead."""

    def is_outdated(version: Version) -> bool:
        return store.trail.is_outdated(version.as_on_trail(store.root))

    replayed = committed.delta(rebase.onto, rebase.after)
    revived = set(filter(is_outdated, replayed.came))
    replaced = {version.text for version in replayed.came - revived}
    removed = {
        v for v in replayed.gone if v.standing != "prose" and v.text not in replaced and not is_outdated(v)
    }
    if not removed:
        return Delta()
    base = committed.merge_base(rebase.before, rebase.onto)
    if not base:
        return Delta()
    gone = committed.delta(base, rebase.onto).came & removed
    wordings = {fingerprint(version.text) for version in gone}
    came = frozenset(v for v in revived if wordings & store.trail.with_later_wordings([v.text]))
    return Delta(gone, came)
