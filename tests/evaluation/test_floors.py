"""Judgement keeps its targets on the half of the sets that it was not tuned on."""

import pytest

from tests.evaluation.score import HELD_OUT, TUNING, brought_up, guesses, labelled, relations, right, share


def test_the_sets_are_large_enough_and_repeat_nothing():
    for name, least in (("thoughts", 300), ("pairs", 150)):
        lines = [line for half in (TUNING, HELD_OUT) for _, line in labelled(name, half)]
        assert len(set(lines)) == len(lines) >= least


@pytest.mark.parametrize("taught", [False, True])
def test_three_in_four_dimensions_are_guessed(taught):
    assert share(right(guesses(HELD_OUT, taught))) >= 0.75


@pytest.mark.parametrize("way", ["relate", "inbox", "resort"])
def test_related_entries_are_brought_up_and_look_alikes_are_not(way):
    results = relations(HELD_OUT, way)
    assert share(brought_up(results, "duplicate")) >= 0.85
    assert share(brought_up(results, "conflict")) >= 0.75
    assert share(brought_up(results, "unrelated")) <= 0.10
