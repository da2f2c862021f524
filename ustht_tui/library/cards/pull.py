"""Filling a library from a published registry. Nothing that is downloaded is trusted.

A *registry* is a JSON list of cards, each with the URL of its file.
"""

import time
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ustht_tui import __version__
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards.card import Card
from ustht_tui.library.cards.checks import card_problems, secrets_in
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.registry import Registry, read_table
from ustht_tui.library.cards.table import Rows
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
    """The server gave no answer at all, as opposed to one that we don't accept."""


class Pulled(NamedTuple):
    """What became of one row of the registry: a downloaded card, or the reason why it was skipped."""

    id: str
    card: Card | None = None
    skipped: Message | None = None  # with neither, the library has it already


def _origin(url: str) -> tuple[str, str, int]:
    """A URL's scheme, host and port. Refuses one that isn't HTTP or HTTPS, or has a user name."""
    try:
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and parts.username is None:
            return parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    raise Refusal("cards.bad_url", url=url)


class Site(HTTPRedirectHandler):
    """An HTTP client for the one server that the person named. A registry can't send it to another."""

    def __init__(self, url: str) -> None:
        self.origin = _origin(url)

    def require_own(self, url: str) -> None:
        """Refuse a URL on another server. An upgrade to HTTPS is allowed."""
        _, host, port = self.origin
        secure_port = _PORTS["https"] if port == _PORTS["http"] else port
        if _origin(url) not in (self.origin, ("https", host, secure_port)):
            raise Refusal("cards.other_site", url=url)

    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        """Follow a redirect only on the same server. urllib calls this."""
        try:
            self.require_own(newurl)
        except Refusal:
            fp.close()
            raise
        return super().redirect_request(req, fp, code, msg, headers, newurl)

    def get(self, url: str, limit: int) -> bytes:
        """Download at most `limit` bytes, within the time limit, or refuse."""
        self.require_own(url)
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        data = bytearray()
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
                if response.length:  # bytes that were announced, and never came
                    raise Refusal("cards.download_cut", url=url)
        except (OSError, HTTPException, ValueError) as error:
            raise _download_failure(url, error) from error
        return bytes(data)


def _download_failure(url: str, error: Exception) -> Refusal:
    """The refusal for a failed download. It is `Unreachable` if the connection was at fault."""
    cause = str(error.reason if type(error) is URLError else error)
    if isinstance(error, HTTPError | ValueError):
        return Refusal("cards.download_failed", url=url, cause=cause)
    return Unreachable("cards.download_failed", url=url, cause=cause)


def download(url: str, library: CardLibrary, progress: Callable[[Message, int, int], None]) -> list[Pulled]:
    """Download the registry at `url`, and each of its cards that the library lacks. Writes nothing."""
    site = Site(url)
    rows = _download_registry(site, url)
    known_ids = {card.id for card in library.cards()}
    pulled = []
    failures = 0
    total_bytes = 0
    for done, (id, row) in enumerate(rows.items()):
        progress(Message("cards.pulling"), done, len(rows))
        if id in known_ids:
            pulled.append(Pulled(id))
        elif failures >= _FAILURES_IN_A_ROW or total_bytes > _MAX_TOTAL_BYTES:
            pulled.append(Pulled(id, skipped=Message("cards.not_tried")))
        else:
            try:
                card = _download_card(site, url, library, id, row.get("public_url"))
            except Refusal as refusal:
                if isinstance(refusal, Unreachable):
                    failures += 1
                pulled.append(Pulled(id, skipped=refusal.message))
            else:
                failures = 0
                total_bytes += len(card.document.data)
                pulled.append(Pulled(id, card))
    return pulled


def _download_registry(site: Site, url: str) -> Rows:
    """Download a registry and return its rows by card id. Refuses an empty, malformed or overlong one."""
    table = read_table(Document(Path("registry.json"), site.get(url, MAX_REGISTRY_BYTES)))
    if table.problem:
        raise Refusal("cards.not_a_registry", url=url, cause=table.problem.message)
    if not table.document.data.strip():
        raise Refusal("cards.not_a_registry", url=url, cause=Message("cards.unknown_envelope"))
    if len(table.rows) > MAX_CARDS:
        raise Refusal("cards.too_many", count=len(table.rows), limit=MAX_CARDS)
    return table.rows


def _download_card(site: Site, registry_url: str, library: CardLibrary, id: str, address: object) -> Card:
    """Download one card, and refuse it if it has another id, an error, a secret or hidden characters."""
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
    """Plan to add the downloaded cards. A file or an id that the library has already is never replaced."""
    counts = {"added": 0, "kept": 0, "skipped": 0}
    plan = Plan(Message("cards.pulled", **counts))
    cards = library.cards()
    known_ids = {card.id for card in cards}
    items = []
    for id, card, skipped in pulled:
        outcome = "kept"
        if skipped:
            outcome = "skipped"
            plan.notices.append(Message("cards.skipped", id=id, cause=skipped))
        elif card and id not in known_ids:
            target = library.read(card.path)
            if not target.exists:
                outcome = "added"
                library.guard(card.path)
                plan.write(target, "\n".join(card.lines) + "\n")
                cards.append(card)
        counts[outcome] += 1
        items.append({"id": id, "outcome": outcome, "reason": skipped})
    plan.summary = Message("cards.pulled", **counts)
    plan.result = {**counts, "items": items}
    if counts["added"]:
        if library.builds_registry:
            plan.notices.append(Message("cards.own_registry"))
        else:
            Registry(library).rebuild(plan, cards)
        plan.notices.append(Message("cards.pulled_untrusted"))
    return plan
