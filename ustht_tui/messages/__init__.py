"""Every sentence for people, by stable code: `area.name` is `MESSAGES[name]` in `catalog/<area>.py`.

Sentences are `str.format` templates. `{count:file|files}` picks the English plural.
"""

from importlib import import_module
from pathlib import Path
from typing import Any, Literal, NamedTuple

LANGUAGES = ("en", "zh")
Severity = Literal["error", "warning"]
Weight = Literal["error", "warning", "minor", "hint"]

_language = "en"


def set_language(language: str) -> None:
    global _language
    _language = language


def current_language() -> str:
    return _language


class _Count(int):
    """A number that formats `{count:file|files}` as "1 file" or "2 files"."""

    def __format__(self, spec: str) -> str:
        one, bar, many = spec.partition("|")
        if not bar:
            return format(int(self), spec)
        noun = one if self == 1 else many
        return f"{int(self):,} {noun}"


class Message:
    """A sentence that is put into a language only when it is shown."""

    __slots__ = ("code", "values")

    def __init__(self, code: str, /, **values: Any) -> None:
        self.code = code
        self.values = values

    def render(self, language: str | None = None) -> str:
        language = language or _language
        area, _, name = self.code.partition(".")
        sentences = import_module(f"{__name__}.catalog.{area}").MESSAGES[name]
        template: str = sentences[LANGUAGES.index(language)]
        return template.format(**{key: _ready(value, language) for key, value in self.values.items()})

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "values": {key: _storable(value) for key, value in self.values.items()}}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Message":
        """Read a stored message back; one that this release can't render becomes a general one."""
        try:
            values = {k: cls.from_json(v) if isinstance(v, dict) else v for k, v in stored["values"].items()}
            message = cls(stored["code"], **values)
            message.render()
        except (ImportError, LookupError, AttributeError, TypeError, ValueError):
            return cls("files.some_change")
        return message

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.code!r}, {self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.values) == (other.code, other.values)

    def __hash__(self) -> int:
        return hash(self.code)


def _ready(value: object, language: str) -> object:
    """A value in the form in which a template takes it."""
    if isinstance(value, Message):
        return value.render(language)
    if type(value) is int:
        return _Count(value)
    return value


def _storable(value: object) -> object:
    """A value in a form that JSON can hold."""
    if isinstance(value, Message):
        return value.to_json()
    if isinstance(value, int | float):
        return value
    return str(value)


def say(code: str, /, **values: Any) -> str:
    """The sentence in the current language."""
    return Message(code, **values).render()


class Refusal(Exception):
    """Something can't be done, for a reason that a person can act on."""

    def __init__(self, code: str, /, **values: Any) -> None:
        super().__init__(code)
        self.message = Message(code, **values)

    def __str__(self) -> str:
        return self.message.render()


class Problem(NamedTuple):
    """Something wrong in a file. `line` counts from 1."""

    severity: Severity
    message: Message
    path: Path | None = None
    line: int | None = None
    weight: Weight | None = None  # for the doctor, where it matters less than others of its code

    def to_json(self) -> dict[str, Any]:
        return {
            "severity": self.severity,
            "code": self.message.code,
            "message": self.message.render("en"),
            "path": str(self.path) if self.path else None,
            "line": self.line,
        }
