"""The commands, options, paths and code that a rule names, with or without code marks."""

import re
from typing import Literal, NamedTuple

from ustht_tui.text.patterns import regex
from ustht_tui.text.shell.programs import WITH_SUBCOMMANDS

Form = Literal["command", "option", "path", "code", "word"]

SLOT = "[\ue000-\ue0ff]"  # stands for one mention in an outline
_FIRST_SLOT = 0xE000

# Programs that are also ordinary words count only in code marks, or with an argument.
_ALSO_WORDS = (
    "go|make|just|bundle|gem|brew|find|cat|head|tail|ls|cd|kill|black|node|python3?|docker|git|helm|swift"
    "|task|rake|mix|rails|biome|ruff|next|turbo|mise|sleep|open|echo|dotnet|composer|deno|flutter|prisma"
    "|dart"
)
_ONLY_PROGRAMS = (
    "npm|npx|pnpm|yarn|bunx?|pip3?|pipx|pipenv|uvx?|poetry|conda|cargo|gh|kubectl|terraform|sudo|rm|sed|awk"
    "|grep|rg|curl|wget|chmod|pkill|killall|pytest|mypy|pyright|tsc|eslint|prettier|jest|vitest|playwright"
    "|gofmt|golangci-lint|gradlew?|mvnw?|xcodebuild|swiftlint|swiftformat|rubocop|rspec|tox|nox|pre-commit"
    "|docker-compose|apt-get|nix|shellcheck|alembic|psql|ssh|prek"
    "|yum|dnf|pdm|systemctl|rsync|scp|chown"
)
_SUBCOMMANDS = (
    "install|uninstall|add|remove|update|upgrade|publish|ci|test|lint|build|check|typecheck|format|fmt|vet"
    "|clippy|dev|start|deploy|apply|destroy|delete|compose|down|prune|push|pull|commit|branch|reset|rebase|merge"
    "|stash|checkout|restore|clean|tag|sync|migrate|generate|pip"
)
# What follows `run`, unless the sentence goes on there.
SCRIPT = r"(?!(?:for|in|on|to|or|and|unless|before|directly|instead)\b(?![:-]))[a-z][\w:-]*"
_ARGUMENT = rf" (?:run {SCRIPT}|(?:{_SUBCOMMANDS})(?::[\w:-]+)?(?![\w-])|--?[A-Za-z][\w-]*|\.(?= |$))"
_ENDINGS = (
    "md|mdx|json|jsonc|ya?ml|toml|lock|lockb|txt|ini|cfg|xml|sql|sum|mod|[cm]?[jt]sx?|py|pyi|go|rs|rb|java|kt"
    "|swift|sh|css|scss|html|vue|proto|snap|pbxproj|gradle|csv"
)
_PROGRAM = regex(rf"(?:{_ALSO_WORDS}|{_ONLY_PROGRAMS}|{'|'.join(sorted(WITH_SUBCOMMANDS))})(?: |$)")
_LIKE_A_COMMAND = regex(
    r"(?:\./|bin/|scripts/)[\w./-]+ \w|\./[\w/-]+(?:\.sh)?$|[a-z][\w-]*(?: [\w:-]+)* --?[a-z]"
)
_WITH_SUBCOMMAND = regex(rf"(?!import |from |await |return )[a-z][a-z0-9-]+ (?:run|{_SUBCOMMANDS})(?: |$)")
_PATH = regex(
    rf"(?:[\w.*{{}},\[\]-]*/)+[\w.*{{}},\[\]-]*|[\w.*-]*\.(?:{_ENDINGS})|\.env[\w.*]*|\.git\w*"
    r"|Makefile|Dockerfile|LICENSE|CHANGELOG|node_modules"
)
_CANDIDATE = regex(
    r"`(?P<marked>[^`\n]{1,120})`"
    r"|(?<![\w./@<-])(?:"
    rf"(?P<command>(?:(?:{_ALSO_WORDS})(?:{_ARGUMENT})+|(?:{_ONLY_PROGRAMS})(?:{_ARGUMENT})*)(?![\w/-]|\.\w))"
    r"|(?P<bare>--[a-z][\w-]+|<[a-z]+>|@ts-[a-z-]+|!important|(?i:em[ -]dash(?:es)?)|[\w.*/-]*[\w*/](?:\(\)|!(?= ))?))",
    re.ASCII,
)
_BARE_CODE = regex(r"--.+|<.+>|[@!].+|.+\(\)|[A-Za-z]\w+(?:\.[A-Za-z]\w+)+|[a-z]+(?:[A-Z][a-z]+)+|TODO|FIXME")
_BARE_FOLDER = regex(r".*[*.].*|.*/|(?:src|lib|docs|dist|build|apps?|packages|tests?|vendor)/.*")
_SLASHED_GIT = regex(r"(?<!`)\bgit [a-z]+(?:/[a-z]+)+")  # git commit/push
_BOLD = regex(r"(?P<code>`[^`]+`)|(?<![/*])\*\*(?![/*])")
_PRODUCT = regex(r"[A-Z][a-z]+\.js")  # Next.js is no file


class Mention(NamedTuple):
    """Something that a rule names."""

    text: str
    form: Form


class Outline(NamedTuple):
    """A rule in lower case and without emphasis, in which one character stands for each mention."""

    text: str
    mentions: list[Mention]

    def named_in(self, part: str) -> list[Mention]:
        """The mentions in a part of the text."""
        return [self.mentions[ord(slot) - _FIRST_SLOT] for slot in re.findall(SLOT, part)]

    def paths_in(self, part: str) -> list[str]:
        return [one.text.removeprefix("./") for one in self.named_in(part) if one.form == "path"]


def outline_of(rule: str) -> Outline:
    """The outline of a rule that is short enough to hold at most 256 mentions."""
    mentions: list[Mention] = []

    def replace(candidate: re.Match[str]) -> str:
        mention = _mention_of(candidate)
        if mention is None:
            return candidate[0]
        mentions.append(mention)
        return chr(_FIRST_SLOT + len(mentions) - 1)

    rule = re.sub(f"{SLOT}|[✅❌⚠🚫\ufe0f]", "", rule).strip()
    rule = _SLASHED_GIT.sub(lambda match: match[0].replace("/", " / git "), rule)
    rule = re.sub(r"(?<!`)['\"](use (?:client|server|strict))['\"]", r"`\1`", rule)
    rule = _BOLD.sub(lambda match: match["code"] or "", rule)
    text = _CANDIDATE.sub(replace, rule).lower().replace("’", "'").replace("*", "")
    text = re.sub(rf"[\"'“「]({SLOT})[\"'”」]", r"\1", text)
    text = re.sub(r"[^\S\n]+", " ", text)
    text = re.sub(r"(?<=[一-鿿，：、]) | (?=[一-鿿，：、（])", "", text)
    return Outline(text, mentions)


def _mention_of(candidate: re.Match[str]) -> Mention | None:
    if candidate["command"]:
        return Mention(candidate["command"], "command")
    if candidate["marked"]:
        text = re.sub(r"(?<=\w)\*\*$", "", candidate["marked"].strip())
        return Mention(text, _form_of(text))
    text = candidate["bare"]
    if re.match("(?i)em[ -]dash", text):
        return Mention("—", "word")
    if _PRODUCT.fullmatch(text) or not re.search(r"\w", text):
        return None
    if _PATH.fullmatch(text) and ("/" not in text or _BARE_FOLDER.fullmatch(text)):
        return Mention(text, "path")
    if _BARE_CODE.fullmatch(text):
        return Mention(text, _form_of(text))
    return None


def _form_of(text: str) -> Form:
    if _PROGRAM.match(text) or _LIKE_A_COMMAND.match(text) or _WITH_SUBCOMMAND.match(text):
        return "command"
    if re.fullmatch(r"--?[A-Za-z][\w=-]*", text):
        return "option"
    if _PATH.fullmatch(text):
        return "path"
    if re.fullmatch(r"[a-z]+|[A-Z][a-z]+|camelCase|PascalCase|snake_case|--\w+ \w+", text):
        return "word"
    return "code"
