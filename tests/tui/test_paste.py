import sys

from textual._xterm_parser import XTermParser

from ustht_tui.tui.paste import guard_pastes


def test_the_guard_steps_aside_if_textual_has_no_such_parser(monkeypatch):
    before = XTermParser.feed
    monkeypatch.setitem(sys.modules, "textual._xterm_parser", None)
    guard_pastes()
    assert XTermParser.feed is before


def test_the_guard_steps_aside_if_the_method_is_gone(monkeypatch):
    monkeypatch.setattr(
        sys.modules["textual._xterm_parser"], "XTermParser", renamed := type("Parser", (), {})
    )
    guard_pastes()
    assert not hasattr(renamed, "feed")


def test_the_guard_passes_on_a_call_of_another_shape(monkeypatch):
    monkeypatch.setattr(XTermParser, "feed", lambda parser, data, final=False: (data, final))
    guard_pastes()
    assert XTermParser.feed(None, b"\x1b[200~\x1b") == (b"\x1b[200~\x1b", False)
    assert XTermParser.feed(None, "a", final=True) == ("a", True)
