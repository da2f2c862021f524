"""The rules that a teammate has changed too, while an unreviewed change to them is committed here.

Our commit has already taken the reviewed version out of the file, so comparing HEAD before and after a pull doesn't
show that the teammate ended it. Only their own commits do.
"""

from collections.abc import Iterable
from typing import NamedTuple

from ustht_tui.review.mdbase.versions import Delta, Version
from ustht_tui.store.merging.trail import Trail, fingerprint


class Brought(NamedTuple):
    """What one commit from another repository changed."""

    edit: Delta
    is_by_someone_else: bool


def changed_too(waiting: Delta, commits: Iterable[Brought]) -> dict[Version, Delta]:
    """The versions that a waiting change took away and these commits changed too, each with the last edit to it.

    The commits are oldest first. One that was made on top of ours changes what we made of the version.
    """
    found: dict[Version, Delta] = {}
    for edit, _ in commits:
        for version in waiting.gone:
            ours = _successors(version, waiting)
            if version in edit.came:
                found.pop(version, None)
            elif version in edit.gone or (ours and ours <= edit.gone):
                found[version] = edit
    return found


def changed_otherwise(waiting: Delta, commits: Iterable[Brought], trail: Trail) -> frozenset[Version]:
    """The same, but only where the two changes differ. An equal one may be our own, come back squashed."""
    found = set()
    for version, edit in changed_too(waiting, commits).items():
        ours = _successors(version, waiting)
        if ours:
            differs = ours.isdisjoint(edit.came)
        else:
            wordings = trail.with_later_wordings([version.text])
            differs = any(fingerprint(new.text) in wordings for new in edit.came)
        if differs:
            found.add(version)
    return frozenset(found)


def made_by_others_too(waiting: Delta, commits: Iterable[Brought]) -> Delta:
    """The part of a waiting change that someone else has made as well."""
    found = Delta()
    for edit, is_by_someone_else in commits:
        found = found.difference(edit.reversed())
        if is_by_someone_else:
            found = found.union(waiting.intersection(edit))
    return found


def _successors(version: Version, change: Delta) -> set[Version]:
    """What a change may have made of a version. A rewording keeps its file and date, and any other change its words."""
    place = (version.file, version.date)
    return {new for new in change.came if new.text == version.text or (new.file, new.date) == place}
