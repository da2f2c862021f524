"""`python -m tests.evaluation.score_capture CLONES`: the prompt hook's rule, on messages that people typed to agents.

`messages/` points at lines of public `.specstory/history` files; the labels are model-labelled. CLONES has a clone of
each repository, as `owner+name`. Only figures are printed, so that the unread half stays unread.
"""

import json
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from ustht_tui.text.decisions import decisions_in


@cache
def lines_at(clone, commit, path):
    return subprocess.check_output(["git", "-C", clone, "show", f"{commit}:{path}"]).decode().split("\n")


def typed_messages(clones, half):
    """Each message's label, with its text."""
    for message in json.loads((Path(__file__).with_name("messages") / f"{half}.json").read_text("utf-8")):
        lines = lines_at(clones / message["repo"].replace("/", "+"), message["commit"], message["path"])
        yield message, "\n".join(lines[message["first"] - 1 : message["last"]])


def score(clones, half):
    caught, total = Counter(), Counter()
    for message, text in typed_messages(clones, half):
        found = decisions_in(text)
        for language in (message["language"], "all"):
            total[message["lasting"], language] += 1
            caught[message["lasting"], language] += bool(found)
    for key in sorted(total, reverse=True):
        kind = "lasting" if key[0] else "other"
        print(f"{half:7}{kind:8}{key[1]:4}{caught[key]:4} of {total[key]:4}  {caught[key] / total[key]:.1%}")


if __name__ == "__main__":
    for half in ("dev", "unread"):
        score(Path(sys.argv[1]), half)
