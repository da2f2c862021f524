import pytest

from ustht_tui.tui.panes.compared import compared


@pytest.mark.parametrize(
    ("text", "other", "picked"),
    [
        ("Logs go over RTT instead of UART", "logs go over UART", ["RTT instead of"]),
        ("git branch -D", "git branch -d", ["-D"]),
        ("按钮不要用蓝色", "按钮用蓝色", ["不要"]),
        ("db password Tr0ub4dorHorse9", "db password C0rrectStaple77", []),
    ],
)
def test_the_words_that_differ_are_picked_out(text, other, picked):
    shown = compared(text, other)
    assert [shown.plain[span.start : span.end] for span in shown.spans if span.style == "underline"] == picked
