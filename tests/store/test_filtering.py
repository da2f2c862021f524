from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from ustht_tui.store import filtering
from ustht_tui.store.entry import Block, Entry
from ustht_tui.text.display import fold

WORDS = st.lists(st.sampled_from("字，,：:aAＡ；"), min_size=1, max_size=4).map("".join)


@given(WORDS, WORDS, st.booleans())
def test_a_filter_ignores_case_and_width(text, typed, prepared):
    entries = [Entry(text, None, None, None, "pending", Block(Path("x.md"), "raw/x.md"))]
    if prepared:
        filtering.prepare(entries)
    for term in (fold(typed), fold(text), fold(typed)):
        assert bool(filtering.containing(entries, term)) == (term in fold(text))
