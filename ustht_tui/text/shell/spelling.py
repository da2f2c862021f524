"""Whether a command is a spelling of another, as `git -C app push origin -f` is of `git push --force`."""

from __future__ import annotations

from ustht_tui.text.shell import programs
from ustht_tui.text.shell.invocation import Invocation
from ustht_tui.text.shell.options import Arguments

_ONLY_ASKING = {"--help", "--version", "--dry-run"}


class Spelling:
    """A command in its full form: its program, its subcommand if it has one, its options and its operands."""

    def __init__(self, invocation: Invocation) -> None:
        self.program, *words = programs.SAME_PROGRAM.get(invocation.program, invocation.program).split(" ")
        words += invocation.arguments
        self.subcommand = ""
        self.runs_script = False  # it was spelled with `run`
        valued = programs.VALUED.get(self.program, "")
        if self.program in programs.WITH_SUBCOMMANDS:
            self.subcommand = self._subcommand_in(words, valued)
            valued += " " + programs.VALUED.get(self._name, "")
        joined = programs.JOINED.get(self._name, ())
        arguments = Arguments([word[:2] if word.startswith(joined) else word for word in words], valued)
        self.operands = [word for word in arguments.operands if not _is_toolchain(self.program, word)]
        if self.program in programs.WITH_SUBCOMMANDS:
            del self.operands[:1]
        self.options = self._in_full(arguments.options)
        self._drop_run()
        if self._name == "git push":
            self._read_refspecs()

    @property
    def _name(self) -> str:
        return f"{self.program} {self.subcommand}"

    @property
    def _only_shows(self) -> bool:
        signs = programs.ONLY_SHOWING.get(self._name, ())
        return any(word in signs for word in [*self.options, *self.operands[:1]])

    def _subcommand_in(self, words: list[str], valued: str) -> str:
        operands = (
            word for word in Arguments(words, valued).operands if not _is_toolchain(self.program, word)
        )
        first = next(operands, "")
        return programs.FULL_FORMS.get(self.program, {}).get(first, first)

    def _in_full(self, options: dict[str, str]) -> dict[str, str]:
        forms = programs.FULL_FORMS.get(self.program, {}) | programs.FULL_FORMS.get(self._name, {})
        return {full: value for name, value in options.items() for full in forms.get(name, name).split()}

    def _drop_run(self) -> None:
        """Read `npm run test` as `npm test`. A script that is called `install` stays a script."""
        if self.program not in programs.RUN_SCRIPTS or self.subcommand != "run" or not self.operands:
            return
        if self.operands[0] not in programs.OWN_SUBCOMMANDS:
            self.subcommand = self.operands.pop(0)
            self.runs_script = True

    def _read_refspecs(self) -> None:
        """Read `+HEAD:main` as a forced push to `main`, and `:main` as deleting it."""
        for place, word in enumerate(self.operands):
            if word.startswith("+"):
                self.options["--force"] = ""
            if word.startswith(":"):
                self.options["--delete"] = ""
            self.operands[place] = word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")

    def starts(self) -> list[str]:
        """Each way to spell its program and its subcommand. Any case of it has all the words of one."""
        names = [name for name, same in programs.SAME_PROGRAM.items() if same.split()[0] == self.program]
        names.append(self.program)
        if self.subcommand in ("", programs.DEFAULT_SUBCOMMAND.get(self.program)):
            return names
        forms = programs.FULL_FORMS.get(self.program, {})
        subcommands = [self.subcommand, *(short for short, full in forms.items() if full == self.subcommand)]
        return [f"{name} {subcommand}" for name in names for subcommand in subcommands]

    def is_case_of(self, pattern: Spelling) -> bool:
        """Whether it has all that the pattern names. Asking for help, or a dry run, does nothing."""
        if self.program != pattern.program or _ONLY_ASKING & (self.options.keys() - pattern.options.keys()):
            return False
        subcommand = self.subcommand
        if not subcommand and "-v" not in self.options:
            subcommand = programs.DEFAULT_SUBCOMMAND.get(self.program, "")
        if pattern.subcommand == "run" and self.runs_script and not pattern.operands:
            subcommand = "run"
        if pattern.subcommand and pattern.subcommand != subcommand:
            return False
        if self._only_shows and pattern.subcommand and not (pattern.options or pattern.operands):
            return False
        for name, value in pattern.options.items():
            if name not in self.options or value not in ("", self.options[name]):
                return False
        remaining = map(_as_operand, self.operands)
        return all(_as_operand(word) in remaining for word in pattern.operands)  # in this order


def _is_toolchain(program: str, word: str) -> bool:
    """Whether a word is the `+nightly` of `cargo +nightly build`."""
    return program == "cargo" and word.startswith("+")


def _as_operand(word: str) -> str:
    """An operand without what doesn't change a path or a package: `./`, a last `/`, or a version after `@`."""
    word = word.removeprefix("./").rstrip("/") or word[:1]
    return word[:1] + word[1:].partition("@")[0]
