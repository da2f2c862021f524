"""Filling a library from a published registry. Nothing that is downloaded is trusted."""

import time
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import URLError
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ustht_tui import __version__
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards.card import Card
from ustht_tui.library.cards.checks import card_problems, secrets_in
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.registry import Registry, read_table
from ustht_tui.library.names import is_valid_name
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.display import displayable

MAX_REGISTRY_BYTES = 8 * 1024 * 1024
MAX_DOWNLOADED_CARD_BYTES = 256 * 1024
MAX_CARDS = 5000
_MAX_TOTAL_BYTES = 64 * 1024 * 1024
_TIMEOUT_SECONDS = 20
_FAILURES_IN_A_ROW = 3  # of the connection; then the server is taken to be gone
_PORTS = {"http": 80, "https": 443}


class Unreachable(Refusal):
    """No answer at all, as opposed to one that we don't accept."""


class Pulled(NamedTuple):
    id: str
    card: Card | None = None
    skipped: Message | None = None  # with neither, the library has it already


def _origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and parts.username is None:
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    raise Refusal("cards.bad_url", url=url)


class Site(HTTPRedirectHandler):
    """Talks only to the server that the person named, so a registry can't send us to another."""

    def __init__(self, url: str) -> None:
        self.origin = _origin(url)

    def require_own(self, url: str) -> None:
        _, host, port = self.origin
        if _origin(url) not in (self.origin, ("https", host, 443 if port == 80 else port)):
            raise Refusal("cards.other_site", url=url)

    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        try:
            self.require_own(newurl)
        except Refusal:
            fp.close()
            raise
        return super().redirect_request(req, fp, code, msg, headers, newurl)

    def get(self, url: str, limit: int) -> bytes:
        self.require_own(url)
        deadline, data = time.monotonic() + _TIMEOUT_SECONDS, bytearray()
        try:
            request = Request(
                quote(url, safe="%/:?=&#[]@+~,;"), headers={"User-Agent": f"ustht/{__version__}"}
            )
            with build_opener(self).open(request, timeout=_TIMEOUT_SECONDS) as response:
                while chunk := response.read1(65536):
                    data += chunk
                    if len(data) > limit:
                        raise Refusal("cards.download_too_large", url=url, limit=limit // 1024)
                    if time.monotonic() > deadline:
                        raise TimeoutError("timed out")
                if response.length:
                    raise Refusal("cards.download_cut", url=url)
        except (OSError, HTTPException, ValueError) as error:
            answered = hasattr(error, "code") or isinstance(error, ValueError)
            cause = str(error.reason if type(error) is URLError else error)
            raise (Refusal if answered else Unreachable)(
                "cards.download_failed", url=url, cause=cause
            ) from error
        return bytes(data)


def download(url: str, library: CardLibrary, progress: Callable[[Message, int, int], None]) -> list[Pulled]:
    site = Site(url)
    table = read_table(Document(Path("registry.json"), site.get(url, MAX_REGISTRY_BYTES)))
    if table.problem or not table.document.data.strip():
        cause = table.problem.message if table.problem else Message("cards.unknown_envelope")
        raise Refusal("cards.not_a_registry", url=url, cause=cause)
    if len(table.rows) > MAX_CARDS:
        raise Refusal("cards.too_many", count=len(table.rows), limit=MAX_CARDS)
    here = {card.id for card in library.cards()}
    pulled, failures, size = [], 0, 0
    for done, (id, row) in enumerate(table.rows.items()):
        progress(Message("cards.pulling"), done, len(table.rows))
        if id in here:
            pulled.append(Pulled(id))
        elif failures >= _FAILURES_IN_A_ROW or size > _MAX_TOTAL_BYTES:
            pulled.append(Pulled(id, skipped=Message("cards.not_tried")))
        else:
            try:
                card = _card(site, url, library, id, row.get("public_url"))
                failures, size = 0, size + len(card.document.data)
                pulled.append(Pulled(id, card))
            except Refusal as refusal:
                failures += isinstance(refusal, Unreachable)
                pulled.append(Pulled(id, skipped=refusal.message))
    return pulled


def _card(site: Site, registry_url: str, library: CardLibrary, id: str, address: object) -> Card:
    if not is_valid_name(id):
        raise Refusal("cards.field_id", field="id", value=id)
    if not isinstance(address, str) or not address:
        raise Refusal("cards.field_missing", field="public_url")
    try:
        url = urljoin(registry_url, address)
    except ValueError as error:
        raise Refusal("cards.bad_url", url=address) from error
    card = Card(Document(library.folder / f"{id}.md", site.get(url, MAX_DOWNLOADED_CARD_BYTES)))
    if card.id != id:
        raise Refusal("cards.other_id", id=card.id)
    for problem in (*card_problems(card), *secrets_in(card)):
        if problem.severity == "error":
            raise Refusal("cards.unfit", cause=problem.message)
    text = "\n".join(card.lines).replace("\t", " ")
    if displayable(text) != text:  # agents read the file itself, where nothing would reveal them
        raise Refusal("cards.hidden_characters")
    return card


def plan_pull(library: CardLibrary, pulled: list[Pulled]) -> Plan:
    """Only adds: a file or an id that is here already is never replaced."""
    plan, cards = Plan(Message("cards.pulled", added=0, kept=0, skipped=0)), library.cards()
    here, items = {card.id for card in cards}, list[dict[str, Any]]()
    for id, card, skipped in pulled:
        outcome = "skipped" if skipped else "kept"
        if card and id not in here and not (target := library.read(card.path)).exists:
            library.guard(card.path)
            plan.write(target, "\n".join(card.lines) + "\n")
            cards, outcome = [*cards, card], "added"
        if skipped:
            plan.notices.append(Message("cards.skipped", id=id, cause=skipped))
        items.append({"id": id, "outcome": outcome, "reason": skipped})
    plan.result = {name: sum(i["outcome"] == name for i in items) for name in ("added", "kept", "skipped")}
    plan.summary = Message("cards.pulled", **plan.result)
    if plan.result["added"]:
        if library.builds_registry:
            plan.notices.append(Message("cards.own_registry"))
        else:
            Registry(library).rebuild(plan, cards)
        plan.notices.append(Message("cards.pulled_untrusted"))
    plan.result["items"] = items
    return plan
