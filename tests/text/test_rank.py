import pytest

from ustht_tui.text.rank import Query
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
        ("[/", "a [/ b"),
        ('"dark theme"', "the dark theme"),
    ],
)
def test_a_query_matches(query, text):
    assert Query(query).score(text) > 0


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("dark sidebar", "Dark theme"),
        ("雾凇拼音", "雾凇词库"),
        ("用户", "用这个账户"),
        ("c++", "Written in C"),
        ("a.c", "abc"),
        ('"dark theme"', "theme: dark"),
        ("", "anything"),
        ("  ", ""),
    ],
)
def test_a_query_does_not_match(query, text):
    assert Query(query).score(text) == 0


@pytest.mark.parametrize(
    ("query", "best_first"),
    [
        ("port", ["the port", "the port of the server", "portal", "export"]),
        ("dark theme", ["a dark theme", "theme is dark"]),
        ("雾凇拼音", ["安装雾凇拼音输入法", "雾凇词库支持拼音"]),
    ],
)
def test_closer_matches_rank_higher(query, best_first):
    scores = [Query(query).score(text) for text in best_first]
    assert scores == sorted(set(scores), reverse=True)


def test_relevance_needs_only_some_words_and_ignores_fillers():
    query = Query("why is the port binding failing")
    assert query.relevance("A bind fails on a busy port") > query.relevance("Ports in use") > 0
    assert query.relevance("why is the sky blue") == 0
    assert Query("端口被占用了怎么办").relevance("排查端口冲突") > 0


def test_tokens_are_estimated_by_word_and_by_chinese_character():
    assert estimate_tokens("") == 0
    assert estimate_tokens("Use the dark theme.") == 5
    assert estimate_tokens("默认深色主题") == 6
    assert estimate_tokens("x" * 800) == 100
