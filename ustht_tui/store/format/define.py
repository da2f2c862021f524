"""`define.ini`: whether the skill and instant capture are on, and when sortin last ran."""

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem
from ustht_tui.store.merging.conflicts import marker_problems
from ustht_tui.text.display import fold

SKILL = "SKILL_STATUS"
INSTANT = "INSTANT_STATUS"
LAST_SORTIN = "LAST_SORTIN"
_DEFAULTS = {SKILL: "on", INSTANT: "off", LAST_SORTIN: ""}
_MAX_WORD = 200
_SWITCH = dict.fromkeys(("on", "true", "yes", "1", "开", "开启"), True) | dict.fromkeys(
    ("off", "false", "no", "0", "关", "关闭"), False
)


def on_off(on: bool) -> str:
    return "on" if on else "off"


def _lines(values: dict[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in values.items()]


class Define:
    """The file, parsed. Where a key stands twice the last line counts, as it does for the skill."""

    def __init__(self, document: Document, *, captures_by_default: bool = False) -> None:
        self.document = document
        self._defaults = _DEFAULTS | {INSTANT: on_off(captures_by_default)}
        self._found: dict[str, tuple[int, str]] = {}  # each key's position and value
        self._earlier: dict[str, list[tuple[int, str]]] = {key: [] for key in _DEFAULTS}
        for index, line in enumerate(document.lines()):
            key, equals, value = line.replace("＝", "=").partition("=")
            if equals:
                value = value.partition(" #")[0].partition(" ;")[0]
                name = fold(key.strip()[:_MAX_WORD]).upper()
                value = value.strip().strip("\"'[]")
                if name in self._found and name in self._earlier:
                    self._earlier[name].append(self._found[name])
                self._found[name] = (index, value[:_MAX_WORD])
        times = self._earlier[LAST_SORTIN]
        if times:  # of these the latest counts, wherever it stands
            times[:] = sorted([*times, self._found[LAST_SORTIN]], key=lambda found: found[1])
            self._found[LAST_SORTIN] = times.pop()

    @property
    def skill(self) -> bool:
        return _SWITCH.get(fold(self._value(SKILL)), True)

    @property
    def instant(self) -> bool:
        return _SWITCH.get(fold(self._value(INSTANT)), False)

    @property
    def switches(self) -> dict[str, str]:
        return {"skill": on_off(self.skill), "instant": on_off(self.instant)}

    @property
    def last_sortin(self) -> str | None:
        return self._value(LAST_SORTIN) or None

    @property
    def problems(self) -> list[Problem]:
        path = self.document.path
        problems = [*self.document.problems(), *marker_problems(self.document)]
        for key in (SKILL, INSTANT):
            if self._is_torn(key):
                index, _ = self._found[key]
                problems.append(Problem("warning", Message("git.two_switches", key=key), path, index + 1))
        for key, (index, value) in self._found.items():
            if key in (SKILL, INSTANT) and fold(value) not in _SWITCH:
                message = Message("thoughts.bad_switch", key=key, value=value)
                problems.append(Problem("warning", message, path, index + 1))
        return problems

    def _is_torn(self, key: str) -> bool:
        """Whether a switch stands twice, with different values."""
        return key != LAST_SORTIN and any(
            _SWITCH.get(fold(value)) != _SWITCH.get(fold(self._value(key))) for _, value in self._earlier[key]
        )

    def doubled(self) -> list[int]:
        """The positions of a key's extra lines, as a merge leaves them. A switch whose lines disagree is left out."""
        return sorted(at for key, found in self._earlier.items() if not self._is_torn(key) for at, _ in found)

    def respelled(self) -> dict[int, str]:
        """By position, the switches that the skill's scripts wouldn't understand, as they should read."""
        lines = self.document.lines()
        wanted = {}
        for key, (index, value) in self._found.items():
            if key in (SKILL, INSTANT) and fold(value) in _SWITCH:
                strict = f"{key}={on_off(_SWITCH[fold(value)])}"
                if "=".join(part.strip() for part in lines[index].split("=", 1)) != strict:
                    wanted[index] = strict
        return wanted

    def _value(self, key: str) -> str:
        if key not in self._found:
            return self._defaults[key]
        _, value = self._found[key]
        return value

    def create(self, plan: Plan, switches: dict[str, str]) -> None:
        """Plan to write the missing file, with these switches."""
        values = _DEFAULTS | {SKILL: switches["skill"], INSTANT: switches["instant"]}
        plan.write_bytes(self.document, "".join(f"{line}\n" for line in _lines(values)).encode())

    def set(self, plan: Plan, key: str, value: str) -> None:
        """Plan to set a key, on a line as the skill's scripts expect it, and to remove the key's other lines.

        The time of the last sortin is "derived": an undo skips it if it has changed since, and doesn't refuse.
        """
        change = plan.edit(self.document, "derived" if key == LAST_SORTIN else "text")
        if key in self._found:
            index, _ = self._found[key]
            change.replace(index, 1, [f"{key}={value}"])
            for index, _ in self._earlier[key]:
                change.remove(index)
        else:
            added = {key: value} if self.document.exists else self._defaults | {key: value}
            change.append(_lines(added))
