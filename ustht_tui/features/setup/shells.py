"""A hook's command line for each shell: ustht by its path, then by name, then nothing. It never fails.

A team commits one line for all systems, and some agents have no second key for Windows. Such a line starts with an
`echo` to nowhere, whose quotes the two shells read differently. To PowerShell, its own part is code and the rest a
comment. To sh or cmd, PowerShell's part is the text that is echoed.
"""

import re

_BEFORE_SH = '#" >/dev/null; '
_AFTER_SH = "; exit #>"
_UNQUOTABLE = re.compile('[$`"\\\\%‘’‚‛]')  # one of the shells would act on it inside the other's part


def for_sh(program: str, words: str) -> str:
    """`program` is already quoted."""
    return f"{program} {words} 2>/dev/null || ustht {words} 2>/dev/null || true"


def for_powershell(program: list[str], words: str) -> str:
    """The line for PowerShell 5.1 and 7. The program's path may start with `~`."""
    return f"{_attempts(program, words)}; exit 0"


def _attempts(program: list[str], words: str, pipe: str = "") -> str:
    path, *arguments = program
    by_name = f"try {{ {pipe}ustht {words} 2>$null }} catch {{}}"
    if _UNQUOTABLE.search(path):
        return by_name
    quoted = path.replace("'", "''")
    by_path = " ".join([f"& '{quoted}'", *arguments, words])
    return f"try {{ {pipe}{by_path} 2>$null }} catch {{ {by_name} }}"


def for_sh_or_powershell(sh: str, program: list[str], words: str) -> str:
    return f'echo "\\" >$null; {for_powershell(program, words)} {_BEFORE_SH}{sh}'


def for_sh_or_pipeline(sh: str, program: list[str], words: str) -> str:
    """For an agent that gives PowerShell the event as `& { $input | LINE }`."""
    attempts = _attempts(program, words, pipe="$sent | ")
    return f'echo -ov "\\" | & {{ $sent = @($input); {attempts} }}; exit 0 <{_BEFORE_SH}{sh}{_AFTER_SH}'


def for_powershell_or_cmd(program: list[str], words: str) -> str:
    path, *arguments = program
    attempts = [f"ustht {words} 2>nul"]
    if not _UNQUOTABLE.search(path):
        path = re.sub("^~", "%USERPROFILE%", path).replace("/", "\\")
        attempts.insert(0, " ".join([f'"{path}"', *arguments, words, "2>nul"]))
    return f'echo `" >$null; {for_powershell(program, words)} #" >nul & {" || ".join(attempts)} & exit 0'


def part_for_sh(line: str) -> str:
    """What `for_sh` gave, out of any line that sh can run."""
    return line.rpartition(_BEFORE_SH)[2].removesuffix(_AFTER_SH)
