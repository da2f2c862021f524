"""From something that a rule forbids to the guards that stop it."""

import re

from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.mentions import Mention
from ustht_tui.text.patterns import regex

_TYPESCRIPT = "*.{ts,tsx,mts,cts,vue,svelte}"
_SCRIPTS = "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}"

# Words that prose has too, each as code spells it.
AS_CODE = {
    "any": [Guard("text", text, _TYPESCRIPT) for text in (": any", "as any", "<any>")],
    "var": [Guard("text", "var ", _SCRIPTS)],
    "enum": [Guard("text", "enum ", _TYPESCRIPT)],
    "debugger": [Guard("text", "debugger", _SCRIPTS)],
    "console": [Guard("text", "console.", _SCRIPTS)],
    "print": [Guard("text", "print(")],
    "eval": [Guard("text", "eval(")],
    "unwrap": [Guard("text", ".unwrap(")],
    "except": [Guard("text", "except:", "*.py")],
    "—": [Guard("text", "—")],
    "Any": [Guard("text", text, "*.py") for text in (": Any", "-> Any", ", Any]")],
    **{name: [Guard("text", f"{name}[", "*.py")] for name in ("List", "Dict", "Tuple", "Optional", "Union")},
    "panic": [Guard("text", "panic!("), Guard("text", "panic(")],
}
# Options that rules name without their command.
_COMMANDS_OF = {
    "--no-verify": ("git commit", "git push"),
    "--no-gpg-sign": ("git commit",),
    "--amend": ("git commit",),
}
_INSTANCE_METHOD = regex(r"^(?:String|Array)(?:\.prototype)?[.#](?!from|is|of|raw)")
_PLACEHOLDER = r" (?:<\w|\[|\.\.\.|…|\{)"


def stopping(mention: Mention) -> list[Guard]:
    """The guards against using or running something."""
    if mention.text in AS_CODE:
        return AS_CODE[mention.text]
    if mention.form == "option":
        return [Guard("command", f"{name} {mention.text}") for name in _COMMANDS_OF.get(mention.text, ())]
    if mention.form == "command":
        commands = commands_in(mention)
        if len(commands) == 1:  # of a chain, no part is forbidden alone
            return [Guard("command", commands[0])]
    if mention.form == "code":
        return _against_code(mention.text)
    return []


def commands_in(mention: Mention) -> list[str]:
    """Each command of a chain, up to its first placeholder. A line that is more than that gives none."""
    if mention.form != "command":
        return []
    commands = [re.split(_PLACEHOLDER, part)[0].strip() for part in mention.text.split("&&")]
    if any(re.search(r"[|;<>$()\"'\\]", command) for command in commands):
        return []
    return [command for command in commands if command and not command.startswith("cd ")]


def _against_code(code: str) -> list[Guard]:
    """A guard on the part of a piece of code that each use of it has."""
    code = re.sub(r"(?<=\()(?:\.\.\.|…)?\)$|(?<=:)\)$|(?<=\.)\*$", "", code)
    code = re.sub(r"^(<\w+) ?/?>$", r"\1", code)
    code = re.sub(r"^([A-Z]\w+\[).*\]$", r"\1", code)  # `Optional[str]` stands for any type
    code = re.sub(r" ?(?:\.\.\.|…)[>)\]]+$", "", code)
    code = re.sub(r"^(process\.env)\..*", r"\1", code)
    code = _INSTANCE_METHOD.sub(".", code)
    is_example = re.search(r"\.\.\.|…|\{.+\}|\(.*[ ,\"'].*\)|\b(?:foo|xxx)\b", code)
    if is_example or len(code) < 3 or code.startswith("-") or not re.search("[A-Za-z]", code):
        return []
    return [Guard("text", code)]
