"""Ticking which of the decisions in past conversations go to the inbox."""

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.result import Result
from ustht_tui.features.harvest.answers import known_to, plan_answers
from ustht_tui.features.harvest.finds import Find, finds_in
from ustht_tui.features.harvest.sayings import Reading
from ustht_tui.features.harvest.sources import Territory, find_logs
from ustht_tui.features.setup.health import short_when, title_of
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.session.session import Progress
from ustht_tui.session.store_changes import change_store
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.dialogs.picker import Choice, Picker, fuzzy
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host

_SAYINGS_SHOWN = 30


def _explain(find: Find) -> list[RenderableType]:
    blocks: list[RenderableType] = [styled.text(find.last.text, "bold")]
    if find.entry and find.standing:
        blocks.append(styled.text(find.standing, "warning" if find.again else "good"))
        blocks += [styled.text(f"= {find.entry.text}")] * (find.entry.text != find.last.text)
    for saying in reversed(find.sayings[-_SAYINGS_SHOWN:]):
        source = styled.text(f"{short_when(saying.at)} · {title_of(saying.tool)}", "muted")
        blocks.append(source + styled.text(f"  {saying.text}" * (saying.text != find.last.text)))
    return blocks


class _Harvest:
    def __init__(self, app: Host) -> None:
        self.app = app
        self.review: ListDialog[Find] = ListDialog(Message("harvest.title"), self.draw, _explain)
        self.rows, self.ticked = self.review.rows, dict[Find, bool]()  # False for a rejected one
        self.review.decided = self.ticked
        self.review.verbs = [
            Verb("mark", Message("app.tick"), lambda: self.decide(True)),
            Verb("mark_all", Message("app.tick_all"), self.tick_all),
            Verb("ignore", Message("app.reject"), lambda: self.decide(False)),
            Verb("open", Message("harvest.add_ticked"), self.apply),
        ]

    def draw(self, find: Find, width: int) -> Text:
        signs = {True: Text("✓ ", "good"), False: Text("✗ ", "error")}
        undecided = Text("! ", "warning") if find.again else Text("= " if find.entry else "· ", "muted")
        sign = signs[self.ticked[find]] if find in self.ticked else undecided
        text = styled.line(find.last.text, "muted" if find.entry and not find.again else "")
        return styled.columns(Text.assemble(sign, text), styled.line(find.how_often, "muted"), width)

    async def decide(self, verdict: bool) -> None:
        if (find := self.rows.current) and self.ticked.pop(find, None) is not verdict:
            self.ticked[find] = verdict
            self.rows.step("down")

    async def tick_all(self) -> None:
        new = [find for find in self.rows.choices() if not find.entry and self.ticked.get(find, True)]
        if all(find in self.ticked for find in new):
            for find in new:
                del self.ticked[find]
        else:
            self.ticked.update(dict.fromkeys(new, True))

    async def apply(self) -> None:
        app, label = self.app, self.app.keymap.label
        if not self.ticked:
            raise Refusal("app.nothing_ticked", key=label("mark"))
        accepted = [find.last for find, verdict in self.ticked.items() if verdict]
        rejected = [find.wordings for find, verdict in self.ticked.items() if not verdict]
        result = Result.of(change_store(app.session, lambda store: plan_answers(store, accepted, rejected)))
        await self.review.close()
        if result.data["ids"]:
            app.switch_to(app.inbox)
            advice = say("harvest.next", approve=label("approve"), sortin=label("sortin"))
            result.data["message"] = f"{result.data['message']} · {advice}"
        steps.after_store_change(app, result)

    async def search(self) -> None:
        review, known, territory = self.review, known_to(self.app.session), Territory(self.app.session)

        def read(progress: Progress) -> tuple[Reading, list[Find]]:
            reading = Reading(territory, progress)
            return reading, [find for find in finds_in(reading.sayings, known, progress) if not find.rejected]

        if gathered := await review.gather(read):
            reading, finds = gathered
            found = say("harvest.found", count=len(finds), conversations=reading.conversations)
            review.retitle(f"{say('harvest.title')} · {found}")
            review.fill(finds, Message("harvest.nothing", conversations=reading.conversations))
            review.tell(styled.text(" ".join(map(str, reading.notices[-2:])), "muted"))


async def do_harvest(app: Host) -> None:
    steps.require_writable(app)
    harvest = _Harvest(app)
    await app.ask(harvest.review)
    harvest.review.fill([], Message("harvest.reading"))
    await app.briefly(harvest.search())


def tools_with_logs(app: Host) -> list[str]:
    return list(dict.fromkeys(source.tool for source in find_logs(Territory(app.session)).values()))


async def offer_harvest(app: Host, tools: list[str]) -> None:
    async def choose(wanted: bool) -> None:
        if wanted:
            await do_harvest(app)

    choices = [Choice(True, say("harvest.offer_yes")), Choice(False, say("app.not_now"))]
    about = [
        styled.text(Message("harvest.offer_about", titles=", ".join(map(title_of, tools)))),
        styled.text(Message("harvest.offer_later", key=app.keymap.label("harvest")), "muted"),
    ]
    await app.ask(Picker(Message("harvest.offer"), fuzzy(choices), choose, about=about))
