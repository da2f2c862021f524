import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.library.cards.samples import files_in, flat, v3
from ustht_tui.library.cards.pull import MAX_DOWNLOADED_CARD_BYTES


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        page = self.server.pages.get(self.path, "")
        redirect = page.startswith("http")
        self.send_response(302 if redirect else 200 if page else 404)
        if redirect:
            self.send_header("Location", page)
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *words):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(pages):
        server = HTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.asked, server.url = pages, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def registry(addresses):
    return json.dumps({"cards": [{"id": id, "public_url": url} for id, url in addresses.items()]})


def test_pull_fills_a_new_machine_and_replaces_nothing(bare, library, serve):
    mine = library.card("mine", fix="My way.")
    site = serve({"/ai/cards/a.md": v3("fresh", verify_command="touch ran"), "/seed.md": flat()})
    addresses = {"fresh": "cards/a.md", "team-seed-runs": f"{site.url}/seed.md", "mine": "cards/mine.md"}
    site.pages["/ai/registry.json"] = registry(addresses)
    answer = bare.ok("cards", "pull", f"{site.url}/ai/registry.json")
    assert [item["outcome"] for item in answer["items"]] == ["added", "added", "kept"]
    assert (library.cards / "team-seed-runs.md").read_text() == flat()
    assert [entry["id"] for entry in library.rows("registry")] == ["fresh", "mine", "team-seed-runs"]
    assert not (bare.path / "ran").exists()
    bare.ok("undo")
    assert files_in(library.cards) == {mine: v3("mine", fix="My way.").encode()}


def test_pull_skips_whatever_is_not_a_sound_card_on_that_server(bare, library, serve, tmp_path):
    other = serve({"/card.md": v3("away")})
    pages = {
        "/moved": f"{other.url}/card.md",
        "/page": "<html>Sign in</html>",
        "/huge": v3("huge", fix="x" * MAX_DOWNLOADED_CARD_BYTES),
        "/liar": v3("someone-else"),
        "/escape": v3("escape", fix="\x1b[2J"),
    }
    local = tmp_path / "local.md"
    local.write_text(v3("local"))
    addresses = {name[1:]: name for name in pages}
    addresses |= {
        "../up": "/liar",
        "away": f"{other.url}/card.md",
        "local": local.as_uri(),
        "lost": "/x",
        "none": None,
    }
    site = serve({**pages, "/registry.json": registry(addresses)})
    answer = bare.json("cards", "pull", f"{site.url}/registry.json")
    assert (answer["error"]["code"], answer["skipped"]) == ("cards.nothing_pulled", len(addresses))
    assert other.asked == []
    assert files_in(library.cards.parent) == {}


def test_pull_names_what_is_wrong_with_the_address(bare, serve, tmp_path):
    site = serve({"/page": "<html></html>"})
    for url, code in {
        f"{site.url}/page": "cards.not_a_registry",
        f"{site.url}/missing": "cards.download_failed",
        (tmp_path / "registry.json").as_uri(): "cards.bad_url",
    }.items():
        assert bare.json("cards", "pull", url)["error"]["code"] == code
