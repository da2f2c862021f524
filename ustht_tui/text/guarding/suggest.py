"""The guards for a rule, none of which stops what the rule recommends."""

from functools import lru_cache

from ustht_tui.text.globs import applies
from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.bans import bans_in, with_code_marked
from ustht_tui.text.guarding.chinese import reordered, with_folders_marked
from ustht_tui.text.guarding.demands import rivals_in, steps_in
from ustht_tui.text.guarding.mentions import Mention, Outline, outline_of
from ustht_tui.text.guarding.plain_commands import with_commands_marked
from ustht_tui.text.patterns import regex
from ustht_tui.text.secrets import mask
from ustht_tui.text.shell.parse import invocations_in
from ustht_tui.text.shell.spelling import Spelling

_LONGEST = 500  # characters. A longer text is no plain rule, and its end may take back its start
_QUESTION = regex(r"[?？]\s*$")


@lru_cache(maxsize=256)
def suggest_guards(rule: str) -> tuple[Guard, ...]:
    """The guards that a rule's wording plainly asks for."""
    if len(rule) > _LONGEST or _QUESTION.search(rule):
        return ()
    marked = with_code_marked(with_folders_marked(with_commands_marked(rule)))
    outline = reordered(outline_of(marked))
    bans = list(bans_in(outline))
    others = _not_banned(outline, [mention for _, named in bans for mention in named])
    guards = [kept for guard, _ in bans for kept in _sparing(guard, others)]
    guards += steps_in(outline)
    guards += rivals_in(outline)
    return tuple(guard for guard in dict.fromkeys(guards) if mask(guard.pattern) == guard.pattern)


def _not_banned(outline: Outline, banned: list[Mention]) -> list[Mention]:
    """What the rule names outside its bans, and so may recommend. The same words can stand in both."""
    return [mention for mention in outline.mentions if not any(mention is one for one in banned)]


def _sparing(guard: Guard, others: list[Mention]) -> list[Guard]:
    """The guard, with an exception for a command that the rule may recommend; or none, if that isn't enough."""
    stopped = [mention.text for mention in others if _would_stop(guard, mention)]
    if not stopped:
        return [guard]
    if guard.kind != "command" or len(stopped) > 1 or _runs(guard.pattern, stopped[0]):
        return []
    wrapper, found, _ = stopped[0].partition(f" {guard.pattern}")
    if found and not wrapper.endswith(" -m"):
        return [guard._replace(unless=wrapper)]
    return [guard._replace(unless=stopped[0])]


def _would_stop(guard: Guard, mention: Mention) -> bool:
    if guard.kind == "command":
        return mention.form == "command" and _runs(mention.text, guard.pattern)
    if guard.kind == "path":
        return mention.form == "path" and applies([guard.pattern], mention.text)
    return guard.pattern in mention.text


def _runs(line: str, pattern: str) -> bool:
    """Whether a line runs the command that a pattern names."""
    wanted = [Spelling(invocation) for invocation in invocations_in(pattern)[:1]]
    found = [Spelling(invocation) for invocation in invocations_in(line) if invocation.words]
    return any(spelling.is_case_of(one) for spelling in found for one in wanted)
