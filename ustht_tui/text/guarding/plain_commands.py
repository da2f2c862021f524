"""Commands that a rule names without code marks, in words that prose has too: "never run go get".

They count only after a verb such as "run", and only in spellings that their program is known for.
"""

import re

from ustht_tui.text.guarding.mentions import SCRIPT
from ustht_tui.text.patterns import regex

_PACKAGES = "install|uninstall|add|remove|update|upgrade|publish|init|link|list|audit(?: fix)?"
_SUBCOMMANDS = {
    "go": "get|install|run|build|test|vet|fmt|generate|clean|mod (?:tidy|vendor|download|init|edit)",
    "git": (
        "revert|cherry-pick|switch|fetch|clone|init|config|rm|mv|gc|am|filter-(?:branch|repo)|update-ref"
        "|stash (?:pop|drop|clear)|worktree (?:add|remove|prune)|submodule (?:add|update)"
    ),
    "gh": "(?:pr|issue|release|repo) (?:create|merge|close|delete|edit|comment)|workflow run",
    "docker": "run|exec|rmi?|kill|stop|login|(?:system|volume|image|container) (?:prune|rm)",
    "docker[ -]compose": "up|down|run|exec|restart|stop",
    "kubectl": "exec|edit|patch|scale|drain|create|replace|rollout (?:restart|undo)",
    "helm": "rollback",
    "terraform": "init|plan|validate|import|taint|force-unlock|state (?:rm|mv|push)",
    "npm|pnpm|yarn|bun": f"{_PACKAGES}|i|dedupe|unpublish|cache clean",
    "pip3?|uv pip": "install|uninstall|freeze",
    "uv|poetry|pipenv|pdm": f"{_PACKAGES}|lock|shell",
    "cargo": "run|fix|bench|doc|audit|nextest",
    "apt|apt-get|yum|dnf|brew|conda|gem|bundle|composer": f"{_PACKAGES}|require",
    "mvn|mvnw|gradle|gradlew": "clean(?: install| package| build)?|package|verify|compile|assemble",
    "dotnet": "run|pack|ef database (?:update|drop)",
    "flutter|dart": "run|analyze|pub (?:get|upgrade|add)",
    "prisma": "db (?:push|pull|seed)|migrate (?:dev|reset|deploy)",
    "rails|rake": "db:[a-z:]+",
    "alembic": "downgrade|revision",
    "systemctl": "start|stop|restart|enable|disable",
    "make": "release|verify|fix|setup|docs|tests|dist|run",
}
_ANY_USE = "git|docker|podman|helm|brew|apt|yum|dnf|dotnet|deno|ruff|prisma|systemctl|rsync|scp|chown"
_ONLY_RUN = "make|go|python3?|node|cat|find|kill|sleep|black|bundle|composer|rake|cd"  # "don't use black"

_OPTIONS = r"(?: (?:--?[A-Za-z][\w-]*|\./\.\.\.|\.(?= |$)))*"
_KNOWN = "|".join(f"(?:{programs}) (?:{words})" for programs, words in _SUBCOMMANDS.items())
_COMMAND = rf"(?:sudo |npx |bunx )?(?:{_KNOWN})(?![\w/:-]|\.\w|(?<=run) {SCRIPT}){_OPTIONS}"
_RUN = r"(?:\b(?i:run|running|execute|executing|invoke|call) |(?:运行|执行|跑) ?)"
_USE = r"(?:\b(?i:use|using) |使?用 ?)"
_BETWEEN = r"(?:,? (?:or|and|nor|not|instead of|rather than) |, | ?(?:、|或者?|和|，?而不是) ?)"
_NEVER = r"(?:(?i:never|not|n['’]t|avoid) |(?:不要|不得|不准|不许|禁止|严禁|别)(?:直接)?)"
# A program with no subcommand must end its phrase, unlike the one in "don't use docker volumes".
_ALONE = r"(?= ?(?:$|[,;，。；]|\.(?!\S)|(?:directly|manually|yourself|unless)\b|命令))"

_CODE = r"`[^`\n]*`"  # matched only to be left alone
_COMMANDS = regex(
    rf"{_CODE}|(?P<lead>{_RUN}|{_USE})(?P<named>{_COMMAND}(?:{_BETWEEN}{_COMMAND}){{0,20}})", re.ASCII
)
_ONE_COMMAND = regex(_COMMAND, re.ASCII)
_PROGRAMS = [
    regex(rf"{_CODE}|(?P<lead>{_NEVER}{_RUN})(?P<named>{_ANY_USE}|{_ONLY_RUN}){_ALONE}", re.ASCII),
    regex(rf"{_CODE}|(?P<lead>{_NEVER}{_USE})(?P<named>{_ANY_USE}){_ALONE}", re.ASCII),
]


def with_commands_marked(rule: str) -> str:
    """The rule with code marks on such commands."""
    rule = _COMMANDS.sub(_with_each_marked, rule)
    for pattern in _PROGRAMS:
        rule = pattern.sub(_with_program_marked, rule)
    return rule


def _with_each_marked(phrase: re.Match[str]) -> str:
    if not phrase["named"]:
        return phrase[0]
    return phrase["lead"] + _ONE_COMMAND.sub(r"`\g<0>`", phrase["named"])


def _with_program_marked(phrase: re.Match[str]) -> str:
    if not phrase["named"]:
        return phrase[0]
    return f"{phrase['lead']}`{phrase['named']}`"
