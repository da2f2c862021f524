"""A file of remembered answers: what the person has answered once, and isn't asked again."""

from collections.abc import Iterable, Set
from functools import cached_property

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Kind, Plan


class AnswerFile:
    """One answer a line, known by a key. It changes only through a plan, so every answer can be undone."""

    def __init__(self, document: Document, undo_as: Kind, key_column: int = 0) -> None:
        """`key_column` says which word of a line is its key, counting from 0.

        `undo_as` is what an undo does if the lines have changed since: "text" refuses, and "derived" skips the
        file.
        """
        self.document = document
        self._undo_as = undo_as
        self._key_column = key_column

    @cached_property
    def keys(self) -> set[str]:
        return {self._key_in(line) for line in self.document.lines()} - {""}

    def update(self, plan: Plan, given: Iterable[str] = (), withdrawn: Set[str] = frozenset()) -> None:
        """Plan to add the `given` lines, and to remove those whose keys are `withdrawn`.

        A given line replaces an older one with its key. If nothing changes, the plan doesn't name the file.
        """
        new = {self._key_in(line): line for line in given}
        outdated = []
        unchanged = set()
        for number, line in enumerate(self.document.lines()):
            key = self._key_in(line)
            if new.get(key) == line:
                unchanged.add(key)
            elif key in new or key in withdrawn:
                outdated.append(number)
        added = [line for key, line in new.items() if key not in unchanged]
        if not outdated and not added:
            return
        change = plan.edit(self.document, self._undo_as)
        for number in outdated:
            change.remove(number)
        change.append(added)

    def _key_in(self, line: str) -> str:
        words = line.split()
        if len(words) <= self._key_column:
            return ""
        return words[self._key_column]
