"""Former names; import from the adapter."""

from ustht_tui.agents.claude.projects import slug_of

claude_slug = slug_of
