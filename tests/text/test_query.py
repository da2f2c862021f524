import pytest

from ustht_tui.text.query import Query
from ustht_tui.text.ranking import Ranking, scores_of
from ustht_tui.text.tokens import estimate_tokens


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("用户身份", "校验用户身份信息"),
        ("雾凇拼音", "雾凇词库支持拼音"),
        ("凇", "雾凇词库"),
        ("ＭＹＳＱＬ", "Use MySQL"),
        ("mysql", "用ＭｙＳＱＬ"),
        ("redis缓存", "缓存用 Redis"),
        ("theme dark", "Dark theme by default"),
        ("c++", "Written in C++"),
        ("cafe", "Café menu"),
        ("CAFÉ", "the cafe"),
        ("backporting", "We backport fixes"),
        ("policy", "Retry policies"),
        ("caches", "Caching is off"),
        ("[/", "a [/ b"),
        ('"dark theme"', "the dark theme"),
    ],
)
def test_a_query_matches(query, text):
    assert Query(query).matches(text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("dark sidebar", "Dark theme"),
        ("雾凇拼音", "雾凇词库"),
        ("用户", "用这个账户"),
        ("c++", "Written in C"),
        ("a.c", "abc"),
        ("running", "the runtime"),
        ('"backporting"', "We backport fixes"),
        ('"dark theme"', "theme: dark"),
        ("", "anything"),
        ("  ", ""),
    ],
)
def test_a_query_does_not_match(query, text):
    assert not Query(query).matches(text)


@pytest.mark.parametrize(
    ("query", "best_first"),
    [
        ("port", ["the port", "the port of the server", "export"]),
        ("雾凇拼音", ["安装雾凇拼音输入法", "雾凇词库支持拼音"]),
    ],
)
def test_closer_matches_rank_higher(query, best_first):
    scores = scores_of(query, best_first)
    assert scores == sorted(set(scores), reverse=True)


def test_a_term_that_thousands_have_still_finds_them():
    ranking = Ranking()
    ranking.add((number, ["export", f"n{number}"]) for number in range(3000))
    assert len(ranking.best("export", 5)) == len(ranking.best("export heron", 5)) == 5
    assert next(iter(ranking.best("export n7", 5))) == 7


def test_tokens_are_estimated_by_word_and_by_chinese_character():
    assert estimate_tokens("") == 0
    assert estimate_tokens("Use the dark theme.") == 5
    assert estimate_tokens("默认深色主题") == 6
    assert estimate_tokens("x" * 800) == 100
