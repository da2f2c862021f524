"""Scores `assist` on the unread sets: `python -m tests.evaluation.score_assist CLONES FOLDER`.

It writes the requests that `--dry` prints to FOLDER/requests/. Have a model that hasn't seen the labels answer each,
into a file of the same name in FOLDER/answers/, and run it again: a stand-in program then gives those answers to the
product. CLONES is as for `real.py` and `score_capture.py`. Only figures are printed.
"""

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.evaluation import real
from tests.evaluation.score_capture import typed_messages
from tests.harvest.logs import Codex
from tests.project import Project
from ustht_tui.agents import running
from ustht_tui.features.assist.advice import AdviceLog

STAND_IN = """#!{python}
import sys
from pathlib import Path

request = sys.stdin.buffer.read()
folder = Path({folder!r})
name = next(path.name for path in (folder / "requests").iterdir() if path.read_bytes() == request)
sys.stdout.buffer.write((folder / "answers" / name).read_bytes())
"""


def new_project(scratch, name):
    (scratch / name).mkdir()
    project = Project(scratch / name)
    project.ok("init")
    return project


def proposals(project, job, folder):
    """Write the job's requests. Once all have answers, give what the product proposes."""
    requests = project.ok("assist", job, "--with", "codex", "--dry")["requests"]
    names = [f"{job}-{number}.txt" for number in range(1, len(requests) + 1)]
    for name, request in zip(names, requests, strict=True):
        path = folder / "requests" / name
        if not (folder / "answers" / name).exists():
            path.write_bytes(request["text"].encode())
        assert path.read_bytes() == request["text"].encode(), f"{name} has changed since it was answered"
    missing = [name for name in names if not (folder / "answers" / name).exists()]
    if missing:
        print(
            f"{job}: about {sum(request['tokens'] for request in requests):,} tokens; no answer yet to",
            *missing,
        )
        return None
    result = project.ok("assist", job, "--with", "codex", "--yes")
    for notice in result.get("notices", ()):
        print(f"{job}: {notice['message']}")
    return result["items"]


def score_decisions(clones, half, scratch, folder):
    """A message counts if it has the quotation of a proposal. Each repository's are one conversation."""
    messages = list(typed_messages(clones, half))
    project = new_project(scratch, "decisions")
    by_repository = defaultdict(list)
    for message, text in messages:
        by_repository[message["repo"]].append(text)
    for number, texts in enumerate(by_repository.values()):
        log = Codex(project.path).say(*texts)
        os.utime(log.path, (1_800_000_000 - number,) * 2)  # they are read in this order
    items = proposals(project, "conversations", folder)
    if items is None:
        return
    listed = {item["summary"] for item in items}
    advice = AdviceLog(project.session()).advice()
    quotes = [each.quote for each in advice if (each.wording or each.quote) in listed]
    for name, lasting in (("lasting decisions found", True), ("other messages that got a proposal", False)):
        for language in ("all", "en", "zh"):
            texts = [
                text
                for message, text in messages
                if message["lasting"] == lasting and language in ("all", message["language"])
            ]
            real.show(f"{name}, {language}", [any(quote in text for quote in quotes) for text in texts])


def score_pairs(clones, half, scratch, folder):
    """All the pairs' rules are in one store, sorted so that their order tells nothing of the labels."""
    data = real.read_set(half)
    texts = real.texts_of(data, clones)
    project = new_project(scratch, "pairs")
    keys = sorted({pair[side] for pair in data["pairs"] for side in "ab"})
    project.file("rules", *dict.fromkeys(texts[key] for key in keys))
    items = proposals(project, "rules", folder)
    if items is None:
        return
    raised = [item for item in items if len(item["texts"]) > 1]
    kinds = defaultdict(list)
    for pair in data["pairs"]:
        both = {texts[pair["a"]], texts[pair["b"]]}
        kinds[pair["label"]].append(
            next((item["kind"] for item in raised if both <= set(item["texts"])), None)
        )
    for label in ("duplicate", "contradiction", "compatible"):
        real.show(f"{label} raised", [bool(kind) for kind in kinds[label]])
    real.show("duplicate named so", [kind == "duplicate" for kind in kinds["duplicate"]])
    real.show("contradiction named so", [kind == "conflict" for kind in kinds["contradiction"]])
    labelled = sum(bool(kind) for found in kinds.values() for kind in found)
    print(f"proposals about several rules: {len(raised)}, of which about a labelled pair: {labelled}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dev", action="store_true", help="the half that may be read")
    options = parser.parse_args()
    half = "dev" if options.dev else "unread"
    folder = options.folder.resolve()
    for name in ("requests", "answers"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for variable in list(os.environ):
            if variable.startswith(("XDG_", "CLAUDE_", "CODEX_", "GEMINI_")) or variable in running.VARIABLES:
                del os.environ[variable]
        stand_in = scratch / "codex"
        stand_in.write_text(STAND_IN.format(python=sys.executable, folder=str(folder)))
        stand_in.chmod(0o755)
        os.environ.update(HOME=name, LC_ALL="C.UTF-8", PATH=f"{name}{os.pathsep}{os.environ['PATH']}")
        score_decisions(options.clones, half, scratch, folder)
        score_pairs(options.clones, half, scratch, folder)


if __name__ == "__main__":
    main()
