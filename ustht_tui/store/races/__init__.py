"""Staying correct beside a writer that takes no lock.

The skill's scripts read a file, truncate it and write it back. Such a write can land in a file that we have just
replaced (a *late* line), or bring back a line that we have just removed (a *leftover*). These rules mend both:

1. A decided line is on record, in `raw/<date>-sorted.md` or `ignored/<date>.md`. The same line in the agent's file is
   a leftover, if the thought is still in mdbase or ignored. A file's last line, written in its own minute, is no
   leftover: it was said again.
2. No thought is added to the agent's file, where its next write would erase it. Ours go to `raw/<date>-u.md`.
3. Each replaced file is kept as a hard link. A line that is in the link, but wasn't there when we read the file, is
   late, and is rescued.
4. A change settles two seconds after it ends. The app, or the next command that writes, then checks it and lets go of
   its links: added text must exist, approved text must be in mdbase once, and other decided text must have no new copy.
5. Only what happened in those two seconds is mended unasked. A later difference may be deliberate, and gets a warning.
6. What git did stands. Nothing is mended while git is at work, and a leftover that git put back is only hidden.
7. Reading never writes. Lists hide leftovers and show late lines until a repair is made.

Repairs are logged but can't be undone, since that would only lose or double a thought.
docs/reference/guarantees.md says what is not covered.
"""
