"""Scores ranking and resort on other people's rules: `python -m tests.evaluation.real CLONES [--unread]`.

The sets hold only pointers into public repositories. CLONES has a clone of each, named `owner+name`;
`--list` prints them. Everything runs through the product, in scratch projects. Only figures are printed.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.project import Project
from ustht_tui.features.recall.queries import recall
from ustht_tui.features.triage.relatives import Relatives


def read_set(half):
    return json.loads(Path(__file__).with_name(f"rules-{half}.json").read_text(encoding="utf-8"))


def texts_of(data, clones):
    @cache
    def lines(repo, commit, path):
        command = ["git", "-C", clones / repo.replace("/", "+"), "show", f"{commit}:{path}"]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode().split("\n")

    return {
        key: re.sub(
            r"^(?:[-*+]|\d+\.) ", "", lines(at["repo"], at["commit"], at["path"])[at["line"] - 1].strip()
        )
        for key, at in data["rules"].items()
    }


def project_with(scratch, texts, dimension="rules"):
    project = Project(Path(tempfile.mkdtemp(dir=scratch)))
    project.ok("init")
    project.file(dimension, *texts)
    return project


def show(name, outcomes):
    print(f"{name:58} {sum(outcomes) / len(outcomes):4.0%}  {sum(outcomes)}/{len(outcomes)}")


def score_recall(data, texts, scratch):
    session = project_with(scratch, map(texts.get, data["recall"]["pool"])).session()

    def finds(prompt, **options):
        found = {hit.text for hit in recall(session, prompt["text"], limit=5, **options)}
        return not found.isdisjoint(map(texts.get, prompt["wanted"]))

    prompts = data["recall"]["prompts"]
    show("recall: a wanted rule in the top 5", [finds(prompt) for prompt in prompts])
    show("  where they share no word", [finds(prompt) for prompt in prompts if not prompt["shares_word"]])
    show("  keeping only what clearly bears on it", [finds(prompt, strict=True) for prompt in prompts])
    idle = [bool(recall(session, text, limit=5, strict=True)) for text in data["recall"]["idle"]]
    show("  idle prompts that then get anything", idle)


def score_partners(data, texts, scratch):
    pairs = [pair for pair in data["pairs"] if pair["label"] != "compatible"]
    project = project_with(scratch, map(texts.get, data["partners"]["pool"]))
    for pair in pairs:
        project.capture("10:00", texts[pair["b"]], day="2026-07-01")
    session = project.session()
    relatives, store = Relatives(session), session.read_store()
    relatives.add(store.filed())
    list(relatives.indexing())
    pending = {entry.text: entry for entry in store.pending()}
    nearest = [[other.text for other, _ in relatives.of(pending[texts[pair["b"]]])] for pair in pairs]
    shown = [texts[pair["a"]] in found for pair, found in zip(pairs, nearest, strict=True)]
    show("detail pane: the true partner in the top 3", shown)
    for origin in ("history", "across"):
        show(f"  {origin}", [hit for pair, hit in zip(pairs, shown, strict=True) if pair["origin"] == origin])
    recalled = [[hit.text for hit in recall(session, texts[pair["b"]], limit=3)] for pair in pairs]
    show("recall: the same", [texts[pair["a"]] in found for pair, found in zip(pairs, recalled, strict=True)])


def score_resort(data, texts, scratch):
    project = project_with(
        scratch, dict.fromkeys(texts[pair[side]] for pair in data["pairs"] for side in "ab")
    )
    raised = {frozenset(item["texts"]): item for item in project.ok("resort", "--dry")["items"]}
    found = [
        (pair["label"], raised.get(frozenset(texts[pair[side]] for side in "ab"))) for pair in data["pairs"]
    ]
    for wanted in ("duplicate", "contradiction", "compatible"):
        show(f"resort: {wanted} raised", [bool(item) for label, item in found if label == wanted])
    kinds = {"duplicate": "duplicate", "contradiction": "conflict"}
    show(
        "  right, of those named",
        [item["kind"] == kinds.get(label) for label, item in found if item and item["sure"]],
    )
    sound = project_with(scratch, map(texts.get, data["sound"]))
    kinds = [item["kind"] for item in sound.ok("resort", "--dry")["items"]]
    print(
        f"resort: proposals on {len(data['sound'])} sound rules: {len(kinds)} ({kinds.count('move')} moves)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--unread", action="store_true", help="the half that nothing is tuned on")
    parser.add_argument("--model", type=Path, help="a folder for `ustht model install --from`")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    data = read_set("unread" if options.unread else "dev")
    if options.list:
        print(*sorted({at["repo"] for at in data["rules"].values()}), sep="\n")
        return
    texts = texts_of(data, options.clones)
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in os.environ if name.startswith(("XDG_", "CLAUDE_", "CODEX_"))]:
            del os.environ[name]
        os.environ["HOME"] = scratch
        for score in (score_recall, score_partners, score_resort):
            score(data, texts, scratch)
        if options.model:
            Project(Path(scratch)).ok("model", "install", "--from", options.model.resolve())
            print("With the model:")
            for score in (score_recall, score_partners):
                score(data, texts, scratch)


if __name__ == "__main__":
    main()
