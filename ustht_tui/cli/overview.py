"""The two lists of commands: the everyday ones for `ustht --help`, and all of them for `ustht help`."""

from ustht_tui.commands.parser import Parser, command_list
from ustht_tui.commands.table import JOBS, all_words, commands_for
from ustht_tui.messages import say

_USAGE = "ustht [-C DIR] [--personal] [--readonly] [COMMAND ...]"
# What to type and the code of what it does, under the code of each heading. They use none of the skill's words.
_EVERYDAY = {
    "jobs.start": {
        "ustht": "jobs.app",
        "setup": "jobs.setup",
        "demo": "jobs.demo",
        "import": "jobs.import",
    },
    "jobs.decide": {
        "add TEXT": "jobs.add",
        "raw": "jobs.raw",
        "approve ID": "jobs.approve",
        "ignore ID": "jobs.ignore",
        "changes": "jobs.changes",
        "guard ID": "jobs.guard",
        "undo": "jobs.undo",
    },
    "jobs.check": {
        "status": "jobs.status",
        "brief": "jobs.brief",
        "why ID": "jobs.why",
        "search WORDS": "jobs.search",
        "doctor": "jobs.doctor",
    },
}


def everyday_commands() -> str:
    """What a newcomer needs, on one screen."""
    parts = [f"{say('cli.usage_label')} {_USAGE}", say("cli.about")]
    for heading, commands in _EVERYDAY.items():
        rows = [(typed, say(code)) for typed, code in commands.items()]
        parts.append(f"{say(heading)}:\n{command_list(rows)}")
    parts.append(say("jobs.the_rest"))
    return "\n\n".join(parts)


def every_command(parser: Parser) -> str:
    """Every command, under the heading of its job, and then the parser's options."""
    about = {"demo": say("cli.demo"), "completion": say("cli.completion")}
    for word in all_words():
        group = commands_for(word)
        verbs = dict.fromkeys(command.name.split()[1] for command in group if " " in command.name)
        about[word] = " | ".join(verbs) or say(group[0].help)
    jobs = {}
    for job, words in JOBS.items():
        jobs[job] = [(word, about.pop(word)) for word in words.split() if word in about]
    jobs["jobs.more"] += about.items()
    parser.usage = _USAGE
    head, _, options = parser.format_help().rstrip().rpartition("\n\n")
    lists = (f"{say(job)}:\n{command_list(rows)}" for job, rows in jobs.items())
    return "\n\n".join([head, *lists, options, say("cli.more_help")])
