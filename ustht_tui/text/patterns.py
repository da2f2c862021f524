"""Regular expressions that are compiled on first use, so that importing a module costs a hook no time."""

import re
from typing import cast


class _LazyPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Take a method from the compiled pattern, and keep it so that this runs once for each."""
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`, but put off until a method is called. The functions of `re` don't accept the result."""
    return cast("re.Pattern[str]", _LazyPattern(pattern, flags))
