import pytest

from ustht_tui.text.judging import related
from ustht_tui.text.judging.policy import NEVER, PairPolicy
from ustht_tui.text.judging.related import RelatedIndex, related_pairs

TEMPLATED = [f"Report {n} is cached in Redis for the dashboard" for n in range(3000)]


def index_of(texts):
    index = RelatedIndex()
    for text in texts:
        index.add(text)
    return index


def test_the_best_related_texts_come_first():
    index = index_of(
        ["数据库用 MySQL", "Buttons are blue", "use postgresql.", "Use PostgreSQL", "Use PostgreSQL"]
    )
    assert [
        (text, relation.kind) for text, relation in index.related("Use PostgreSQL", PairPolicy(closest=5))
    ] == [
        ("Use PostgreSQL", "duplicate"),
        ("use postgresql.", "duplicate"),
        ("数据库用 MySQL", "conflict"),
    ]
    assert len(index.related("Use PostgreSQL", PairPolicy(closest=1))) == 1
    assert index.related("Standup is at nine") == []


def test_a_text_with_no_words_still_finds_its_copy():
    assert [text for text, _ in index_of(["👍", "👎"]).related("👍！")] == ["👍"]


def test_an_old_entry_is_found_behind_thousands_like_it():
    index = index_of(["The dashboard is cached in Memcached", *TEMPLATED])
    assert index.related("report 7 gets cached in Redis for dashboards")[0][0] == TEMPLATED[7]
    assert index.related("Cache the dashboard in Memcached")[0][0] == "The dashboard is cached in Memcached"


def test_pairs_name_the_earlier_text_first_and_copies_pair_with_the_original():
    texts = ["Use MySQL", "Buttons are blue", "use mysql", "Switch to SQLite", "Use MySQL"]
    assert sorted((i, j, relation.kind) for i, j, relation in related_pairs(texts)) == [
        (0, 2, "duplicate"),
        (0, 3, "conflict"),
        (0, 4, "duplicate"),
    ]


def test_repetitive_texts_are_not_all_compared(monkeypatch):
    compared = []
    monkeypatch.setattr(related, "relate_readings", lambda *pair: compared.append(pair))
    list(related_pairs([f"{text} of team t{n % 100}" for n, text in enumerate(TEMPLATED)]))
    assert 0 < len(compared) < 20 * len(TEMPLATED)


def test_progress_reaches_the_total_and_can_cancel():
    steps = []
    list(related_pairs(TEMPLATED[:300], lambda done, total: steps.append((done, total))))
    assert (steps[0], steps[-1]) == ((0, 300), (300, 300))

    def cancel(done, total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        list(related_pairs(TEMPLATED, cancel))


def test_a_formatted_copy_is_paired_with_its_original_only():
    texts = ["Use MySQL", "Switch to SQLite", "**Use `MySQL`**"]
    assert sorted((i, j, relation.kind) for i, j, relation in related_pairs(texts)) == [
        (0, 1, "conflict"),
        (0, 2, "duplicate"),
    ]


def test_a_policy_chooses_the_same_pairs_from_a_list_and_from_an_index():
    texts = ["Use MySQL", "use mysql", "Switch to SQLite"]
    only_conflicts = PairPolicy(duplicate_from=NEVER)
    assert [(i, j) for i, j, _ in related_pairs(texts, policy=only_conflicts)] == [(0, 2)]
    assert [text for text, _ in index_of(texts[1:]).related(texts[0], only_conflicts)] == [texts[2]]


def test_a_spoken_language_is_no_neighbour_of_a_programming_language():
    index = index_of(["Use TypeScript", "回答用英文", "Scripts are in Python"])
    assert [text for text, _ in index.nearest("Answer me in Chinese")] == ["回答用英文"]
