"""Gemini CLI sends no event for a compaction, so the prompt hook looks for its trace in the transcript."""

from tests.agents.real import ask, needs_agents
from ustht_tui.agents.gemini import GEMINI

pytestmark = needs_agents


def test_gemini_leaves_the_mark_in_its_transcript_when_it_compacts_and_not_before(bare, home):
    def has_mark():
        return any(
            GEMINI.hooks.compaction_mark in log.read_bytes()
            for log in home.glob(".gemini/tmp/*/chats/*.jsonl")
        )

    ask("gemini", bare.path, "a long story " * 3000)
    ask("gemini", bare.path, "and its sequel", resume=True)
    assert not has_mark()
    (home / ".gemini/settings.json").write_text('{"model": {"compressionThreshold": 0.001}}')
    ask("gemini", bare.path, "go on", resume=True)
    assert has_mark()
