"""Ticking which of the decisions in past conversations go to the inbox."""

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.agents.registry import title_of
from ustht_tui.features.harvest.finds import Find, finds_in, known_to
from ustht_tui.features.harvest.sayings import Reading
from ustht_tui.features.harvest.sources import Territory, find_logs
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.session import Progress
from ustht_tui.text.times import short_when
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import Verb
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.review import ACCEPT, REJECT, ReviewFlow
from ustht_tui.tui.host import Host

_SAYINGS_SHOWN = 30
_NOTICES_SHOWN = 2


async def do_harvest(app: Host) -> None:
    """Search the agents' past conversations for decisions, and list those that weren't rejected before."""
    steps.require_writable(app)
    known = known_to(app.session)
    territory = Territory(app.session)

    def search(progress: Progress) -> tuple[Reading, list[Find]]:
        reading = Reading(territory, progress)
        finds = finds_in(reading.sayings, known, progress)
        return reading, [find for find in finds if not find.rejected]

    review = _HarvestReview(app)
    await review.open_and_search(Message("harvest.reading"), search, lambda found: review.show(*found))


class _HarvestReview(ReviewFlow[Find]):
    """The list of decisions that were found. Each can be ticked for the inbox, or rejected."""

    title = Message("harvest.title")

    def show(self, reading: Reading, finds: list[Find]) -> None:
        """Fill the list and its title, and show the last notices from reading the logs."""
        found = say("harvest.found", count=len(finds), conversations=reading.conversations)
        self.dialog.retitle(f"{self.title} · {found}")
        self.dialog.fill(finds, Message("harvest.nothing", conversations=reading.conversations))
        notices = " ".join(map(str, reading.notices[-_NOTICES_SHOWN:]))
        self.dialog.tell(styled.text(notices, "muted"))

    def verbs(self) -> list[Verb]:
        """The keys: tick, tick all, reject, and apply the answers."""
        return [
            self.answer_verb("mark", Message("app.tick"), ACCEPT),
            Verb("mark_all", Message("app.tick_all"), self._tick_all),
            self.answer_verb("ignore", Message("app.reject"), REJECT),
            Verb("open", Message("harvest.add_ticked"), self._apply_answers),
        ]

    def sign(self, row: Find) -> Text:
        """Until it is answered, `=` marks a decision that the store has, and `!` one that was said again anyway."""
        if row not in self.verdicts and row.again:
            return Text("! ", "warning")
        if row not in self.verdicts and row.entry:
            return Text("= ", "muted")
        return super().sign(row)

    def columns(self, row: Find) -> tuple[Text, Text]:
        """The latest wording, dim if the store has it and it wasn't said since, and how often it was said."""
        style = "muted" if row.entry and not row.again else ""
        return styled.line(row.last.text, style), styled.line(row.how_often, "muted")

    def explain(self, row: Find) -> list[RenderableType]:
        """The decision, the entry that already says it, and each time that it was said, the latest first."""
        blocks: list[RenderableType] = [styled.text(row.last.text, "bold")]
        if row.entry and row.standing:
            blocks.append(styled.text(row.standing, "warning" if row.again else "good"))
            if row.entry.text != row.last.text:
                blocks.append(styled.text(f"= {row.entry.text}"))
        for saying in reversed(row.sayings[-_SAYINGS_SHOWN:]):
            line = styled.text(f"{short_when(saying.at)} · {title_of(saying.tool)}", "muted")
            if saying.text != row.last.text:
                line += styled.text(f"  {saying.text}")
            blocks.append(line)
        return blocks

    async def _tick_all(self) -> None:
        """Tick every new decision that isn't rejected. If all of them are ticked already, untick them."""
        new = [find for find in self.rows.choices() if not find.entry and self.verdicts.get(find) != REJECT]
        if all(find in self.verdicts for find in new):
            for find in new:
                del self.verdicts[find]
        else:
            self.verdicts.update(dict.fromkeys(new, ACCEPT))

    async def _apply_answers(self) -> None:
        """Add the ticked decisions to the inbox and remember the rejected ones. Go to the inbox if any was added."""
        label = self.app.keymap.label
        if not self.verdicts:
            raise Refusal("app.nothing_ticked", key=label("mark"))
        result = await self.apply(
            "answer-finds", accepted=self.answered(ACCEPT), rejected=self.answered(REJECT)
        )
        if result.data["ids"]:
            self.app.switch_to(self.app.inbox)
            advice = say("harvest.next", approve=label("approve"), sortin=label("sortin"))
            result.data["message"] = f"{result.data['message']} · {advice}"
        steps.after_store_change(self.app, result)


def tools_with_logs(app: Host) -> list[str]:
    """The agents that have logs which may be of this project. No log is opened."""
    return list(dict.fromkeys(reader.tool for reader in find_logs(Territory(app.session)).values()))


async def offer_harvest(app: Host, tools: list[str]) -> None:
    """Ask whether to look through these agents' past conversations."""

    async def choose(wanted: bool) -> None:
        if wanted:
            await do_harvest(app)

    choices = [Choice(True, say("harvest.offer_yes")), Choice(False, say("app.not_now"))]
    about = [
        styled.text(Message("harvest.offer_about", titles=", ".join(map(title_of, tools)))),
        styled.text(Message("harvest.offer_later", key=app.keymap.label("harvest")), "muted"),
    ]
    await app.ask(Picker(Message("harvest.offer"), fuzzy(choices), choose, about=about))
