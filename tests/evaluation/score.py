"""Scores judgement on the model-labelled sets: `python -m tests.evaluation.score [--tuning | --crowded]`.

A checksum of each line decides its half. Only the tuning half's errors are ever printed.
"""

import random
import sys
from pathlib import Path
from zlib import crc32

from ustht_tui.text.judging.compare import relate
from ustht_tui.text.judging.policy import PairPolicy
from ustht_tui.text.judging.related import RelatedIndex, related_pairs
from ustht_tui.text.judging.suggest import Suggester

TUNING, HELD_OUT = 0, 1


def labelled(name, half):
    label, rows = None, []
    for line in (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif label and line and crc32(line.encode()) % 2 == half:
            rows.append((label, line))
    return rows


def guesses(half, taught=False):
    """(label, text, guess) for a fresh store, or for one that holds the other half."""
    rows = labelled("thoughts", half)
    examples = {label: [] for label, _ in rows}
    for label, text in labelled("thoughts", 1 - half) if taught else ():
        examples[label].append(text)
    suggester = Suggester(examples)
    return [(label, text, suggester.suggest(text)) for label, text in rows]


def relations(half, way):
    """(label, line, relation or None). The inbox and resort find each pair among all of the half's entries."""
    rows = labelled("pairs", half)
    pairs = [line.split(" | ") for _, line in rows]
    if way == "relate":
        found = [relate(old, new) for old, new in pairs]
    elif way == "inbox":
        index = RelatedIndex()
        for text in [text for _, text in labelled("thoughts", half)] + [old for old, _ in pairs]:
            index.add(text)
        found = [dict(index.related(new)).get(old) for old, new in pairs]
    else:
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        proposed = {frozenset((texts[i], texts[j])): relation for i, j, relation in related_pairs(texts)}
        found = [proposed.get(frozenset(pair)) for pair in pairs]
    return [(label, line, relation) for (label, line), relation in zip(rows, found, strict=True)]


def right(results):
    return [guess.dimension == label for label, _, guess in results]


def brought_up(results, wanted, kind=None):
    return [bool(r) and kind in (None, r.kind) for label, _, r in results if label == wanted]


def share(outcomes):
    return sum(outcomes) / len(outcomes)


def report(half):
    def show(name, outcomes):
        print(f"{name:52} {share(outcomes):4.0%}  {sum(outcomes)}/{len(outcomes)}")

    fresh = guesses(half)
    show("dimension right, fresh store", right(fresh))
    show("  of the confident guesses", right([row for row in fresh if row[2].confident]))
    show("dimension right, store holds the other half", right(guesses(half, taught=True)))
    for way in ("relate", "inbox", "resort"):
        results = relations(half, way)
        for label in ("duplicate", "conflict", "unrelated"):
            show(f"{way}: {label} brought up", brought_up(results, label))
    results = relations(half, "relate")
    show("relate: duplicate called a duplicate", brought_up(results, "duplicate", "duplicate"))
    show("relate: conflict called a conflict", brought_up(results, "conflict", "conflict"))
    show("relate: conflict called a duplicate", brought_up(results, "conflict", "duplicate"))


def report_crowded():
    """How many related pairs still come up among many entries made from the same vocabulary."""
    thoughts = [text for half in (TUNING, HELD_OUT) for _, text in labelled("thoughts", half)]
    english, chinese = [t for t in thoughts if t.isascii()], [t for t in thoughts if not t.isascii()]
    words, chance = " ".join(english).split(), random.Random(1)
    pairs = [line.split(" | ") for label, line in labelled("pairs", HELD_OUT) if label != "unrelated"]
    for size in (1_000, 10_000, 100_000):
        texts = [text for pair in pairs for text in pair]
        for _ in range(size // 2):
            texts.append(" ".join([chance.choice(english), *chance.sample(words, 3)]))
            texts.append(f"{chance.choice(chinese)}，{chance.choice(chinese)[:6]}")
        chance.shuffle(texts)
        index = RelatedIndex()
        for text in texts:
            index.add(text)
        inbox = share(
            [old in dict(index.related(new, PairPolicy(closest=4))) for old, new in pairs]
        )  # itself and three
        proposed = {frozenset((texts[i], texts[j])) for i, j, _ in related_pairs(texts)}
        resort = share([frozenset(pair) in proposed for pair in pairs])
        print(f"among {size:7,}: inbox {inbox:.0%}, resort {resort:.0%} of {len(pairs)} pairs")


def print_tuning_errors():
    for label, text, guess in guesses(TUNING):
        if guess.dimension != label:
            print(f"{label} -> {guess.dimension}: {text}  ({guess.reason})")
    for label, line, relation in relations(TUNING, "relate"):
        if (kind := relation.kind if relation else "unrelated") != label:
            print(f"{label} -> {kind}: {line}  {relation.score if relation else ''}")


if __name__ == "__main__":
    if "--tuning" in sys.argv:
        print_tuning_errors()
        report(TUNING)
    elif "--crowded" in sys.argv:
        report_crowded()
    else:
        report(HELD_OUT)
